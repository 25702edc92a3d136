n q
p[n - 1]
q times: u v
where
2 <= n, q <= 2*10^5
1 <= p <= i
1 <= u, v <= n
