"""Must get TLE, however busy the machine is."""

import time

time.sleep(60)
print("done")
