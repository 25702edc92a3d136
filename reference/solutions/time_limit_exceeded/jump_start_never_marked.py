# Mistake: the start of a jump is never marked as visited, so its end is queued again and again.
from collections import deque

n, m = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(n + m))
visited = {1}
count = 0
queue = deque([1])
while 100 not in visited:
    count += 1
    for _ in range(len(queue)):
        cell = queue.popleft()
        for landing in range(cell + 1, min(cell + 6, 100) + 1):
            if landing not in visited:
                end = jump.get(landing, landing)
                visited.add(end)
                queue.append(end)
print(count)
