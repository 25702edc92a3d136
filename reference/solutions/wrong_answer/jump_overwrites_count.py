# Mistake: tests the landing for a visit, so a late jump overwrites an earlier count.
from collections import deque

n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
rolls = {1: 0}
landed = {1}
queue = deque([1])
while queue:
    cell = queue.popleft()
    for landing in range(cell + 1, min(cell + 6, 100) + 1):
        end = jump.get(landing, landing)
        if landing not in landed:
            landed.update((landing, end))
            rolls[end] = rolls[cell] + 1
            queue.append(end)
print(rolls[100])
