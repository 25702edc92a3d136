# Mistake: finds jumps by comparing rows, and so misses those within one row.
from collections import deque

n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
jump = {start: end for start, end in jump.items() if (start - 1) // 10 != (end - 1) // 10}
rolls = {1: 0}
queue = deque([1])
while queue:
    cell = queue.popleft()
    for landing in range(cell + 1, min(cell + 6, 100) + 1):
        end = jump.get(landing, landing)
        if end not in rolls:
            rolls[end] = rolls[cell] + 1
            queue.append(end)
print(rolls.get(100, -1))
