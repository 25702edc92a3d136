import sys

import pytest

PLAIN = "namespaces,landlock,proc"


@pytest.fixture(params=["launcher", "plain"] if sys.platform == "linux" else ["plain"])
def either(request, sums):
    """The command with each backend that this system has, in a folder with an awkward name."""
    if request.param == "plain":
        sums.environment["HARNESS_DISABLE"] = PLAIN
    sums.folder = sums.folder.rename(sums.folder.with_name("wörk 作業"))
    return sums
