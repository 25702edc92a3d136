# Only the interactor reads this input.
n chosen
where
1 <= chosen <= n <= 10^6
