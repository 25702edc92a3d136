n
n - 1 times: u v
where
2 <= n <= 10^5
tree(n, u, v)
