n k
a[n]
where
$1 \leq k \leq n \leq 8$
-100 ≤ a_i ≤ 100
