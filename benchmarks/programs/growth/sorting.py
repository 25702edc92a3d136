"""Time grows as n log n."""

n = int(input())
a = list(map(int, input().split()))
print(sorted(a)[n // 2])
