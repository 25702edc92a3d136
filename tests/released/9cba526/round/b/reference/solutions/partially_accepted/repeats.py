"""Counts the repeats, which is right only if no number occurs three times."""

count = int(input())
print(count - len(set(input().split())))
