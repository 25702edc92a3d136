q
q times one of:
    'push' x
    'pop'
where
1 <= q <= 3*10^5
1 <= x <= 10^9
