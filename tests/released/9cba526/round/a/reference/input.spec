n
profits[n]
where
1 <= n <= 200
-1000 <= profits <= 1000
