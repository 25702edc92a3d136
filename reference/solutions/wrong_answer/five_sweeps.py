# Mistake: sweeps the table five times, which is too few when a route rides five snakes.
n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
rolls = [99] * 101
rolls[1] = 0
for cell in list(range(1, 100)) * 5:
    for landing in range(cell + 1, min(cell + 6, 100) + 1):
        end = jump.get(landing, landing)
        rolls[end] = min(rolls[end], rolls[cell] + 1)
print(rolls[100])
