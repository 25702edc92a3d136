n
h[n]
where
1 <= n <= 50000
1 <= h <= 10^9
