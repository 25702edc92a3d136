def is_prime(number):
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return all(
        base % number == 0
        or pow(base, odd, number) == 1
        or any(pow(base, odd << shift, number) == number - 1 for shift in range(twos))
        for base in (2, 3, 5, 7, 11, 13)
    )


print(sum(is_prime(int(input())) for _ in range(int(input()))))
