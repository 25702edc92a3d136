for _ in range(int(input())):
    n, k = map(int, input().split())
    for part in (1, 2):
        rest = n - part * (k - 1)
        if rest > 0 and rest % 2 == part % 2:
            print("YES")
            print(*[part] * (k - 1), rest)
            break
    else:
        print("NO")
