import os

input()
heights = list(map(int, input().split()))
# What the solution prints goes to standard error, so that it is no part of the answer.
with open(os.dup(1), "w") as answer:
    os.dup2(2, 1)
    from climb import longest_climb

    print(longest_climb(heights), file=answer)
