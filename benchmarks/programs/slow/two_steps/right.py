from collections import Counter

degrees = Counter(node for _ in range(int(input()) - 1) for node in input().split())
print(sum(degree * (degree - 1) for degree in degrees.values()))
