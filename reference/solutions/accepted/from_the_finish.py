"""The set of cells from which the finish is within so many rolls, grown until it holds cell 1."""

ladders, snakes = map(int, input().split())
jumps = [tuple(map(int, input().split())) for _ in range(ladders + snakes)]
starts = {start for start, end in jumps}

winning = {100}
rolls = 0
while 1 not in winning:
    landings = (winning - starts) | {start for start, end in jumps if end in winning}
    winning |= {landing - face for landing in landings for face in range(1, 7)}
    rolls += 1
print(rolls)
