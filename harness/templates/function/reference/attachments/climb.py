def longest_climb(h):
    return 0
