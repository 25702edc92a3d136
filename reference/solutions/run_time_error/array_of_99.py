# Mistake: the table of jumps ends at cell 98.
from collections import deque

n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
table = [0] * 99
for start, end in jump.items():
    table[start] = end
rolls = {1: 0}
queue = deque([1])
while queue:
    cell = queue.popleft()
    for landing in range(cell + 1, min(cell + 6, 100) + 1):
        end = (table[landing] if landing < 99 else 0) or landing
        if end not in rolls:
            rolls[end] = rolls[cell] + 1
            queue.append(end)
print(rolls[100])
