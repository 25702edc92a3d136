import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.driver import ROOT, SUM, Driver

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell ignores this in a background job, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

VALIDATOR = "import sys; sys.exit(42 if len(sys.stdin.read().split()) == 2 else 43)"
REQUIRED_IN_CI = {"gcc", "g++", "javac", "python3", "node"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "environment" in item.fixturenames:
            item.add_marker("end_to_end")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        for tool in mark.args:
            if shutil.which(tool) is None:
                if os.environ.get("CI") == "true" and tool in REQUIRED_IN_CI:
                    pytest.fail(f"{tool} is missing, and CI must test it")
                pytest.skip(f"{tool} is missing")


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """The user's own settings stay out, and all test processes share one build cache, as CI's `check` does."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    languages = os.environ.get("HARNESS_TEST_LANGUAGES")
    foreign = ("HARNESS_", "GITHUB_", "NO_COLOR", "PYTHON")
    return {name: value for name, value in os.environ.items() if not name.startswith(foreign)} | {
        "HARNESS_CACHE": os.environ.get("HARNESS_TEST_CACHE") or str(shared / "cache"),
        **({"HARNESS_LANGUAGES": languages} if languages else {}),
        "XDG_CONFIG_HOME": str(shared / "config"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }


@pytest.fixture
def harness(tmp_path, environment):
    """Runs the real command in an empty folder."""
    (tmp_path / "work").mkdir()
    return Driver(tmp_path / "work", dict(environment))


@pytest.fixture
def sums(harness):
    """The same, with `--cases sums` holding one case: 1 2 makes 3."""
    harness.write("sums/1.in", "1 2\n")
    harness.write("sums/1.out", "3\n")
    harness.judge_options = ["--cases", "sums"]
    return harness


@pytest.fixture
def samples(harness):
    """The same, with `--cases samples` holding the two samples of Snakes and Ladders."""
    for path in (ROOT / "cases").glob("*-sample-*"):
        harness.write(f"samples/{path.name}", path.read_bytes())
    harness.judge_options = ["--cases", "samples"]
    return harness


@pytest.fixture
def package(harness):
    files = {
        "problem.yaml": "name: Sum\nlimits: {memory: 100}\n",
        "data/sample/1.in": "1 2\n",
        "data/sample/1.ans": "3\n",
        "data/secret/group/1.in": "5 6\n",
        "data/secret/group/1.ans": "11\n",
        "input_validators/two.py": VALIDATOR,
        "submissions/accepted/sum.py": SUM,
        "submissions/wrong_answer/three.py": "print(3)",
        "submissions/run_time_error/hog.py": "kept = b'x' * (200 << 20)",
    }
    for name, content in files.items():
        harness.write(f"p/{name}", content)
    harness.judge_options = ["--problem", "p"]
    return harness


@pytest.fixture(scope="session")
def new_problem(tmp_path_factory, environment):
    driver = Driver(tmp_path_factory.mktemp("new"), environment)
    shutil.copytree(
        Path(__file__).parent / "problems" / "streak", driver.folder, dirs_exist_ok=True
    )
    assert driver("gen").code == 0
    return driver.folder


@pytest.fixture
def streak(harness, new_problem):
    """Runs the command in a copy of a problem whose validator and families are written by hand."""
    shutil.copytree(new_problem, harness.folder, dirs_exist_ok=True)
    return harness
