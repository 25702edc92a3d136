"""Tries every pair, which is too slow for the last group."""

from itertools import combinations

input()
print(sum(one == other for one, other in combinations(map(int, input().split()), 2)))
