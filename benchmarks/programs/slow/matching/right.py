text, word = input(), input()
print(int(word in text))
