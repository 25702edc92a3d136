"""Everything that these programs reach for is set up by the test itself."""

import math
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
import venv
from pathlib import Path

import click
import platformdirs
import psutil
import pytest

from tests import kernel
from tests.driver import ROOT, SUM, Driver

FULL, LANDLOCK_ONLY, NAMESPACES_ONLY = "", "namespaces", "landlock"
NOTHING, LIKE_MACOS = "namespaces,landlock", "namespaces,landlock,proc"
NOBODY = 65534


@pytest.fixture(params=[FULL, LANDLOCK_ONLY, NAMESPACES_ONLY, "ordinary user"], ids=ascii)
def contained(request, sums):
    if request.param != "ordinary user":
        sums.environment["HARNESS_DISABLE"] = request.param
        yield sums
        return
    python = "/usr/bin/python3"
    if (
        os.geteuid()
        or not os.path.exists(python)
        or subprocess.call([python, "-c", "import tomllib"])
    ):
        pytest.skip("only root can become another user, and needs a system Python 3.11 for that")
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        shutil.copytree(sums.folder, home / "work")
        for package in ("harness", "reference", "generators"):
            shutil.copytree(ROOT / package, home / "lib" / package)
        for module in (click, platformdirs):
            shutil.copytree(Path(module.__file__).parent, home / "lib" / module.__name__)
        for path in (home, *home.rglob("*")):
            os.chown(path, NOBODY, NOBODY)
        variables = {"PATH": "/usr/bin:/bin", "HOME": name, "PYTHONPATH": str(home / "lib")}
        yield Driver(home / "work", variables, sums.judge_options, python, NOBODY)


# The first version of Landlock that prevents each action without the help of namespaces.
LANDLOCK_PREVENTS = {
    "read the answers": 1,
    "write outside": 1,
    "open a TCP": 4,
    "signal the judge": 6,
}


def require(harness, action):
    disabled = harness.environment.get("HARNESS_DISABLE", "")
    namespaces = "namespaces" not in disabled and kernel.has_namespaces(
        harness.python, harness.user
    )
    landlock = 0 if "landlock" in disabled else kernel.landlock_version()
    if not (namespaces or landlock >= LANDLOCK_PREVENTS.get(action, math.inf)):
        pytest.skip(f"with these kernel features, a program can {action}")


def refused(*attempts):
    """A solution that is right only if each of these statements fails."""
    return f"""import os, socket
for attempt in {attempts!r}:
    try:
        exec(attempt)
    except OSError:
        continue
    raise SystemExit("allowed: " + attempt)
{SUM}"""


def survivors(mark):
    return [
        each
        for each in psutil.process_iter(["cmdline"])
        if mark in " ".join(each.info["cmdline"] or ())
    ]


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_answers_cannot_be_read(contained):
    require(contained, "read the answers")
    answer = contained.folder / "sums" / "1.out"
    (contained.folder / "link").symlink_to(answer)
    paths = [answer, contained.folder / "link", f"/proc/self/root{answer}"]
    done = contained.submit("a.py", refused(*(f"open('{path}').read()" for path in paths)))
    assert done.verdict == "AC", done.err
    assert contained.judge("a.py", "--no-sandbox").verdict == "RTE"


def test_a_solution_among_its_cases_has_its_module_but_not_the_answers(contained):
    require(contained, "read the answers")
    contained.write("sums/helper.py", refused(f"open('{contained.folder}/sums/1.out').read()"))
    done = contained.submit("sums/a.py", "import helper")
    assert done.verdict == "AC", done.err


@pytest.mark.needs("gcc")
def test_a_compiler_cannot_read_the_answers(contained):
    require(contained, "read the answers")
    source = '#include <stdio.h>\nint main() { printf("%d",\n#include "sums/1.out"\n); }'
    assert contained.submit("a.c", f"{source} // {uuid.uuid4()}").verdict == "CE"


def test_nothing_outside_is_written(contained):
    require(contained, "write outside")
    folder = contained.folder
    attempts = (
        f"open('{folder}/new', 'w')",
        f"os.remove('{folder}/a.py')",
        f"os.mkdir('{folder}/d')",
    )
    done = contained.submit("a.py", refused(*attempts, f"open('{folder}/a.py', 'w')"))
    assert done.verdict == "AC", done.err


@pytest.mark.parametrize(
    ("kind", "action"), [(socket.SOCK_STREAM, "open a TCP"), (socket.SOCK_DGRAM, "use the network")]
)
def test_the_network_is_closed(contained, kind, action):
    require(contained, action)
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        source = refused(f"socket.socket(type={kind}).connect({server.getsockname()})")
        assert contained.submit("a.py", source).verdict == "AC"
        assert contained.judge("a.py", "--no-sandbox").verdict == "RTE"


def test_the_judge_cannot_be_signalled(contained):
    require(contained, "signal the judge")
    kill_parent = (
        "import contextlib, os\nwith contextlib.suppress(OSError): os.kill(os.getppid(), 9)\n"
    )
    done = contained.submit("a.py", kill_parent + refused(f"os.kill({os.getpid()}, 0)"))
    assert done.verdict == "AC", done.err


def plain_tcp(contained):
    test_the_network_is_closed(contained, socket.SOCK_STREAM, "open a TCP")


@pytest.mark.parametrize(
    ("disabled", "module", "old", "new", "test"),
    [
        (
            NAMESPACES_ONLY,
            "namespaces",
            "sorted(hidden, reverse=True)",
            "()",
            test_answers_cannot_be_read,
        ),
        (
            NAMESPACES_ONLY,
            "namespaces",
            "_ATTR_RDONLY | _ATTR_NODEV, 0",
            "0, 0",
            test_nothing_outside_is_written,
        ),
        (NAMESPACES_ONLY, "namespaces", " | _NEW_NET\n", "\n", plain_tcp),
        (
            NAMESPACES_ONLY,
            "namespaces",
            "    user, group =",
            "    raise OSError\n    user, group =",
            test_the_judge_cannot_be_signalled,
        ),
        (
            LANDLOCK_ONLY,
            "landlock",
            "_all_but(hidden, spared):",
            "['/']:",
            test_answers_cannot_be_read,
        ),
        (LANDLOCK_ONLY, "landlock", "in writable:", "in ['/']:", test_nothing_outside_is_written),
        (LANDLOCK_ONLY, "landlock", "rights, network, scopes", "rights, 0, scopes", plain_tcp),
        (
            LANDLOCK_ONLY,
            "landlock",
            "rights, network, scopes",
            "rights, network, 0",
            test_the_judge_cannot_be_signalled,
        ),
        (
            LANDLOCK_ONLY,
            "landlock",
            "None, 0, _ASK_VERSION",
            "None, 0, 99",
            test_answers_cannot_be_read,
        ),
    ],
    ids=lambda value: getattr(value, "__name__", value)[:30],
)
def test_each_broken_protection_fails_its_test(sums, tmp_path, disabled, module, old, new, test):
    shutil.copytree(ROOT / "harness", tmp_path / "broken/harness")
    for name in ("reference", "generators"):
        (tmp_path / "broken" / name).symlink_to(ROOT / name)
    sums.replace(tmp_path / f"broken/harness/launcher/{module}.py", old, new)
    sums.environment |= {"HARNESS_DISABLE": disabled, "PYTHONPATH": str(tmp_path / "broken")}
    assert sums.submit("a.py", SUM).verdict == "AC"
    with pytest.raises(AssertionError):
        test(sums)


def test_doctor_claims_what_the_kernel_gives_and_no_more(harness):
    everything = harness("doctor", PATH="/absent").out
    assert ("cannot use the network" in everything) == kernel.has_namespaces()
    landlock = harness("doctor", PATH="/absent", HARNESS_DISABLE=LANDLOCK_ONLY).out
    assert ("cannot read the answers" in landlock) == (kernel.landlock_version() > 0)
    # Landlock does not see MPTCP.
    assert "CAN open a TCP connection" in landlock


def test_many_answers_are_hidden_and_what_lies_beside_them_is_not(contained):
    require(contained, "read the answers")
    for number in range(2, 600):
        contained.write(f"sums/{number}.in", "0 0\n")
        contained.write(f"sums/{number}.out", "wrong\n")
    for name in (".DS_Store", "README.md", "more/note.txt", "more/0.in", "more/0.out"):
        contained.write(f"sums/{name}", "0\n")
    attempts = (f"open('{contained.folder}/sums/{name}.out').read()" for name in (599, "more/0"))
    note = f"open('{contained.folder}/sums/more/note.txt')\n"
    contained.write("sums/helper.py", note + refused(*attempts))
    done = contained.submit("sums/a.py", "import helper")
    assert [case["verdict"] for case in done.solution["cases"]] == ["AC", "WA"], done.err


def test_each_case_has_an_empty_folder_and_a_small_environment(contained):
    contained.write("sums/2.in", "1 2\n")
    contained.write("sums/2.out", "3\n")
    source = f"""import os
assert os.listdir() == [] and "SECRET" not in os.environ
os.makedirs("a/b"); open("a/b/c", "w"); os.chmod("a", 0)
os.system("chmod 0 .")
{SUM}"""
    done = contained.submit("a.py", source, "-j", 1, SECRET="x")
    assert done.verdict == "AC", done.err


def test_processes_are_bounded(contained):
    source = """import os, time
for _ in range(700):
    os.posix_spawn("/bin/sleep", ["sleep", "20"], {})
time.sleep(1); print(3)"""
    assert contained.submit("a.py", source, "-t", 20).verdict == "RTE"


def test_files_are_bounded(contained):
    source = "import signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
    assert contained.submit("a.py", source + "open('f', 'w').truncate(1 << 30)").verdict == "OLE"


def test_an_interpreter_in_a_virtual_environment_works(sums):
    venv.create(sums.folder / "env", symlinks=True)
    [packages] = (sums.folder / "env").glob("lib/*/site-packages")
    (packages / "installed.py").write_text(SUM)
    assert sums.submit("a.py", "import installed", PATH=sums.folder / "env/bin").verdict == "AC"
    assert sums.judge("--command", "env/bin/python a.py").verdict == "AC"


@pytest.mark.parametrize("disabled", [FULL, LANDLOCK_ONLY, NOTHING, LIKE_MACOS], ids=ascii)
def test_children_do_not_delay_the_verdict_or_survive(sums, disabled):
    name = f"{uuid.uuid4().hex}.py"
    source = f"""import os, time
for number in range(100):
    if os.fork() == 0:
        if number % 2: os.setsid()
        time.sleep(30); os._exit(0)
time.sleep(0.2)
{SUM}"""
    assert sums.submit(name, source, "-m", 256, HARNESS_DISABLE=disabled).verdict == "AC"
    assert survivors(name) == []


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (SUM, "AC"),
        ("import signal; signal.alarm(30)\nwhile True: pass", "TLE"),
        ("import time; kept = b'x' * (200 << 20); time.sleep(5)", "MLE"),
    ],
    ids=["AC", "TLE", "MLE"],
)
def test_without_kernel_features_the_judge_works(sums, source, verdict):
    done = sums.submit("a.py", source, "-t", 1, "-m", 64, HARNESS_DISABLE=LIKE_MACOS)
    assert done.verdict == verdict


def test_a_program_that_kills_its_launcher_stops_nothing_else(sums):
    sums.write("good.py", SUM)
    done = sums.submit("bad.py", "import os; os.kill(os.getppid(), 9)", "good.py", "--no-sandbox")
    assert [each["verdict"] for each in done.json["solutions"]] == ["JE", "AC"]


@pytest.mark.parametrize("disabled", [FULL, NOTHING], ids=ascii)
@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_judge_leaves_nothing(sums, tmp_path, disabled, stop, code):
    name = f"{uuid.uuid4().hex}.py"
    sums.write(
        name, "import os, time\nopen('f', 'w')\nif os.fork() == 0: os.setsid()\ntime.sleep(60)"
    )
    (temporary := tmp_path / "tmp").mkdir()
    arguments = "judge", name, "--cases", "sums", "-t", 60
    with sums.start(*arguments, TMPDIR=temporary, HARNESS_DISABLE=disabled) as judge:
        eventually(lambda: len(survivors(name)) == 3)
        family = psutil.Process(judge.pid).children(recursive=True)
        judge.send_signal(stop)
        assert judge.wait(20) == code
    if stop == signal.SIGKILL:
        eventually(
            lambda: not any(each.is_running() and each.status() != "zombie" for each in family)
        )
    else:
        assert not any(each.is_running() for each in family)
    assert list(temporary.iterdir()) == []


@pytest.mark.needs("gcc")
def test_judges_share_a_cache(sums, tmp_path):
    sums.write("a.c", '#include <stdio.h>\nint main() { puts("3"); }')
    arguments = "judge", "a.c", "--cases", "sums"
    judges = [sums.start(*arguments, HARNESS_CACHE=tmp_path / "cache") for _ in range(4)]
    assert [(judge.communicate(), judge.returncode)[1] for judge in judges] == [0] * 4


def test_an_unusable_cache_is_done_without(sums):
    assert sums.submit("a.py", SUM, HARNESS_CACHE="/dev/null/cache").verdict == "AC"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_and_a_closed_pipe_are_explained(sums):
    sums.write("a.py", SUM)
    arguments = "judge", "a.py", "--cases", "sums"
    assert sums(*arguments, "--json", "/dev/full").refused("No space left")
    with sums.start(*arguments) as judge:
        judge.stdout.close()
        assert b"output was closed" in judge.stderr.read()
    assert judge.returncode == 2


@pytest.mark.parametrize("contained", ["ordinary user"], indirect=True)
@pytest.mark.parametrize("home", ["unreadable", "none"])
def test_a_user_needs_no_home(contained, tmp_path, home):
    contained.write("a.py", SUM)
    contained.user = 54321
    contained.folder.parent.chmod(0o755)
    del contained.environment["HOME"]
    if home == "unreadable":
        tmp_path.chmod(0)
        contained.environment["HOME"] = str(tmp_path)
    done = contained.judge("a.py")
    assert done.verdict == "AC", done.err
