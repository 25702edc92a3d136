q
q times: x
where
1 <= q <= 2000
2 <= x <= 10^12
