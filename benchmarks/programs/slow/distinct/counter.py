from collections import Counter

input()
print(len(Counter(map(int, input().split()))))
