n
a[n]
where
1 <= n <= 10^6
1 <= a <= 10^9
