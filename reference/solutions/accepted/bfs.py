"""Breadth-first search. A cell is marked when it joins the queue, after any jump."""

from collections import deque

ladders, snakes = map(int, input().split())
leads_to = list(range(101))
for _ in range(ladders + snakes):
    start, end = map(int, input().split())
    leads_to[start] = end

rolls = {1: 0}
queue = deque([1])
while queue:
    cell = queue.popleft()
    for landing in leads_to[cell + 1 : cell + 7]:
        if landing not in rolls:
            rolls[landing] = rolls[cell] + 1
            queue.append(landing)
print(rolls[100])
