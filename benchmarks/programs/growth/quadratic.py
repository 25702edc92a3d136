"""Time grows as n^2."""

n = int(input())
a = list(map(int, input().split()))
print(sum(a[j] > a[i] for i in range(n) for j in range(i)))
