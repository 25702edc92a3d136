# Mistake: one pass from left to right, so no route ever goes on from a snake's tail.
n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
rolls = [99] * 101
rolls[1] = 0
for cell in range(1, 100):
    for landing in range(cell + 1, min(cell + 6, 100) + 1):
        end = jump.get(landing, landing)
        rolls[end] = min(rolls[end], rolls[cell] + 1)
print(rolls[100])
