n
a[n]
where
1 <= n <= 50000
1 <= a <= 1000
