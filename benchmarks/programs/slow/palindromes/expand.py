text = input()
total = 0
for middle in range(len(text)):
    radius = 1
    while radius <= middle < len(text) - radius and text[middle - radius] == text[middle + radius]:
        radius += 1
    total += radius
print(total)
