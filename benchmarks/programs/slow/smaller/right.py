input()
stack, total = [0], 0
for value in map(int, input().split()):
    while stack[-1] > value:
        stack.pop()
    total += stack[-1]
    stack.append(value)
print(total)
