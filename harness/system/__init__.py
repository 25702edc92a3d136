"""All that depends on the operating system. Nothing outside this and `launcher/` asks which it is.

`posix.py` and `windows.py` have the same names, and one of them is chosen here.
"""

import sys

# How the table of languages knows this system.
NAME = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
# Whether programs can be contained, by the launcher. Otherwise the plain backend runs them.
HAS_LAUNCHER = sys.platform == "linux"
# Whether its compilers may be stand-ins, which hand over to whichever Xcode or JDK is chosen.
HAS_SHIMS = sys.platform == "darwin"

if sys.platform == "win32":
    from harness.system.windows import *  # noqa: F403
else:
    from harness.system.posix import *  # noqa: F403
