h w
h times: row
where
1 <= h, w <= 1000
row matches [.#]{w}
