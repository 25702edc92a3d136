n
a[n]
where
1 <= n <= 2*10^5
permutation(a)
