t
t times:
    n k
    output one of:
        'NO'
        'YES'
            b[k]
            > assert sum(b) == n
            > assert len({part % 2 for part in b}) == 1, "some parts are odd and some even"
where
1 <= t <= 1000
1 <= n <= 10^9
1 <= k <= 100
1 <= b
