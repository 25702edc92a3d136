from collections import Counter

input()
print(sum(times * (times - 1) // 2 for times in Counter(input().split()).values()))
