# Mistake: tries no lower face once a roll has reached a ladder.
from collections import deque

n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
rolls = {1: 0}
queue = deque([1])
while queue:
    cell = queue.popleft()
    for landing in range(min(cell + 6, 100), cell, -1):
        end = jump.get(landing, landing)
        if end not in rolls:
            rolls[end] = rolls[cell] + 1
            queue.append(end)
        if end > landing:
            break
print(rolls.get(100, -1))
