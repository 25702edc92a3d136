"""Run as `interactor.py INPUT ANSWER FEEDBACK/`. It exits with 42 to accept, and 43 to reject."""

import sys
from pathlib import Path
from typing import NoReturn

MOST_GUESSES = 20


def tell(reply: object) -> None:
    sys.stdout.write(f"{reply}\n")
    sys.stdout.flush()


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(43)


def read_guess(most: int) -> int:
    """A solution may print anything, or nothing, and the interactor must not crash on it."""
    line = sys.stdin.buffer.readline(100)
    if not line:
        reject("the solution ended before it had found the number")
    if not (line.strip().isdigit() and 1 <= int(line) <= most):
        reject(f"a guess must be a number from 1 to {most}")
    return int(line)


def main() -> None:
    most, chosen = map(int, Path(sys.argv[1]).read_text().split())
    tell(most)
    for _ in range(MOST_GUESSES):
        guess = read_guess(most)
        tell("correct" if guess == chosen else "higher" if chosen > guess else "lower")
        if guess == chosen:
            if sys.stdin.buffer.read(100).strip():
                reject("the solution went on after it had found the number")
            sys.exit(42)
    reject(f"{MOST_GUESSES} guesses did not find {chosen}")


main()
