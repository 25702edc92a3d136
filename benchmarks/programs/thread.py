"""Works in one thread after another, as programs do that need a large stack."""

import threading
import time


def work(until: float) -> None:
    while time.process_time() < until:
        pass


seconds = int(input()) / 1000
for share in (0.25, 0.5, 0.75, 1):
    thread = threading.Thread(target=work, args=[seconds * share])
    thread.start()
    thread.join()
print("done")
