# Mistake: assumes that no board takes longer than the empty one.
from collections import deque

n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
rolls = {1: 0}
queue = deque([1])
while queue:
    cell = queue.popleft()
    for landing in range(cell + 1, min(cell + 6, 100) + 1):
        end = jump.get(landing, landing)
        if end not in rolls:
            rolls[end] = rolls[cell] + 1
            queue.append(end)
print(min(rolls[100], 17))
