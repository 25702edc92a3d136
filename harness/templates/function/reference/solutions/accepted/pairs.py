from itertools import pairwise


def longest_climb(h):
    longest = current = 1
    for before, after in pairwise(h):
        current = current + 1 if after > before else 1
        longest = max(longest, current)
    return longest
