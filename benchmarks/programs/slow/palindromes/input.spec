s
where
s matches [a-z]{1,100000}
