"""A sample grader. Run it with: python3 grader.py"""

from climb import longest_climb

input()
print(longest_climb(list(map(int, input().split()))))
