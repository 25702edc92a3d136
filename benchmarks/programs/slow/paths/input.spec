n m
m times: u v w
where
2 <= n <= 10^5
n - 1 <= m <= 2*10^5
connected(n, u, v)
1 <= w <= 10^9
