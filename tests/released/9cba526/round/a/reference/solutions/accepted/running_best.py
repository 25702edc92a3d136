"""The best streak that ends on a day either starts there, or extends the day before's."""

input()
first, *others = map(int, input().split())
best = ending_here = first
for profit in others:
    ending_here = max(profit, ending_here + profit)
    best = max(best, ending_here)
print(best)
