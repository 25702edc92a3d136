import sys

stack = []
for line in sys.stdin.readlines()[1:]:
    if line.startswith("push"):
        stack.append(line)
    elif stack:
        stack.pop()
print(len(stack))
