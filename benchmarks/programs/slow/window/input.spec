n k
a[n]
where
1 <= k <= n <= 3*10^5
1 <= a <= 10^9
