s
t
where
s, t matches [a-z]{1,500000}
len(t) <= len(s)
