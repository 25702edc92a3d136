n = int(input())
near = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    near[u].append(v)
    near[v].append(u)
print(sum(far != u for u in range(n + 1) for v in near[u] for far in near[v]))
