"""The small process that starts and watches programs on the judge's behalf, on Linux.

Setting up containment costs far more than running a small program, so a launcher contains itself
once and every program that it spawns inherits the result. It is a fresh `python -I -S` that loads
this package alone, under the name `launcher`: hence the relative and frugal imports.
"""

# The most processes and threads that a program may have.
MAX_TASKS = 512
# The largest file that a program may write, and that a compiler may: a static array is in its file.
MAX_FILE_BYTES = 256 << 20
MAX_BUILT_BYTES = 2 << 30
# The versions of Landlock that first had rules on TCP, and on signals.
LANDLOCK_TCP, LANDLOCK_SIGNALS = 4, 6
# How much is kept of either end of standard error, and of the end of a conversation.
STDERR_KEPT = 1 << 16
CONVERSATION_KEPT = 1 << 20
