"""Dijkstra's algorithm, with each jump as an edge that costs nothing."""

import heapq

ladders, snakes = map(int, input().split())
edges = {cell: [(1, cell + face) for face in range(1, 7)] for cell in range(1, 101)}
for _ in range(ladders + snakes):
    start, end = map(int, input().split())
    edges[start] = [(0, end)]

heap = [(0, 1)]
while True:
    rolls, cell = heapq.heappop(heap)
    if cell == 100:
        break
    for cost, neighbour in edges.pop(cell, []):
        heapq.heappush(heap, (rolls + cost, neighbour))
print(rolls)
