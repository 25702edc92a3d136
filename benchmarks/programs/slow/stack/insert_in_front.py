import sys

stack = []
for line in sys.stdin.readlines()[1:]:
    if line.startswith("push"):
        stack.insert(0, line)
    elif stack:
        stack.pop(0)
print(len(stack))
