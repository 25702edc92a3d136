n q
q times one of:
    1 u v
    2 u v
where
1 <= n, q <= 2*10^5
1 <= u, v <= n
