"""Questions that take many judgings: is the test set strong, and why does this fail?"""
