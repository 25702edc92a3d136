# Mistake: allows a streak of no days, and so never prints less than 0.
input()
best = ending_here = 0
for profit in map(int, input().split()):
    ending_here = max(0, ending_here + profit)
    best = max(best, ending_here)
print(best)
