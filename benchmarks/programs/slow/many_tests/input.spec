t
t times:
    n
    a[n]
where
1 <= t <= 10^5
1 <= n <= 2*10^5
sum(n) <= 2*10^5
1 <= a <= 10^6
