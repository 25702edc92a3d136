"""Names one place twice when all the numbers are equal."""

input()
numbers = list(map(int, input().split()))
print(numbers.index(max(numbers)) + 1, numbers.index(min(numbers)) + 1)
