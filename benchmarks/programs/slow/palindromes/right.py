text = input()
radii, centre, edge = [], 0, 0
for middle in range(len(text)):
    radius = min(radii[2 * centre - middle], edge - middle) if middle < edge else 1
    while radius <= middle < len(text) - radius and text[middle - radius] == text[middle + radius]:
        radius += 1
    radii.append(radius)
    if middle + radius > edge:
        centre, edge = middle, middle + radius
print(sum(radii))
