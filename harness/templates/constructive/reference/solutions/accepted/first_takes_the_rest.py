for _ in range(int(input())):
    n, k = map(int, input().split())
    if n % 2 == 0 and n >= 2 * k:
        print("YES")
        print(n - 2 * (k - 1), *[2] * (k - 1))
    elif n % 2 == k % 2 and n >= k:
        print("YES")
        print(n - (k - 1), *[1] * (k - 1))
    else:
        print("NO")
