# Mistake: a jump costs no roll, yet its end waits at the back of the queue.
from collections import deque

n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
rolls = {1: 0}
queue = deque([1])
while queue:
    cell = queue.popleft()
    if cell in jump:
        steps = [(jump[cell], 0)]
    else:
        steps = [(landing, 1) for landing in range(cell + 1, min(cell + 6, 100) + 1)]
    for end, cost in steps:
        if end not in rolls:
            rolls[end] = rolls[cell] + cost
            queue.append(end)
print(rolls[100])
