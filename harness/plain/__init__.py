"""The worker that runs programs on Windows and macOS, with limits and no containment.

It needs only `subprocess` and psutil, so Linux can run it too. process/plain.py is the judge's end.
"""
