"""`harness listen`, with real requests on loopback."""

import http.client
import json
import re

import pytest

from tests.driver import SUM

PROBLEM = {
    "name": "A. Two Sums",
    "group": "Codeforces - Round 1 (Div. 2)",
    "url": "https://example.com/1/A",
    "timeLimit": 1500,
    "memoryLimit": 256,
    "input": {"type": "stdin"},
    "output": {"type": "stdout"},
    "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "2 2", "output": "4"}],
}
FOLDER = "in/Codeforces-Round-1-Div-2/A-Two-Sums"


@pytest.fixture
def post(harness):
    harness.write("main.py", SUM)
    with harness.start("listen", "--port", 0, "--out", "in", "--template", "main.py") as server:
        port = int(re.search(rb":(\d+)", server.stdout.readline())[1])

        def post(body, **headers):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("POST", "/", content, named)
            return connection.getresponse().status

        post.port, post.said = port, server.stdout
        try:
            yield post
        finally:
            server.kill()


def test_a_problem_can_be_judged_with_nothing_retyped(harness, post):
    assert post(PROBLEM, Origin="chrome-extension://abc") == 200
    assert post.said.readline().startswith(b"A. Two Sums: 2 samples, 1.5 s")
    assert (
        post.said.readline().decode().strip() == f"cd ./{FOLDER} && harness judge main.py --watch"
    )
    result = harness.judge(f"{FOLDER}/main.py").solution
    assert [result[key] for key in ("verdict", "time_limit_seconds", "memory_limit_mib")] == [
        "AC",
        1.5,
        256,
    ]


def test_named_files(harness, post):
    assert post(PROBLEM | {"input": {"type": "file", "fileName": "sum.in"}}) == 200
    harness.write(f"{FOLDER}/main.py", "print(sum(map(int, open('sum.in').read().split())))")
    assert harness.judge(f"{FOLDER}/main.py").verdict == "AC"


def test_the_same_problem_twice_replaces_nothing_and_a_namesake_gets_its_own(harness, post):
    assert post(PROBLEM) == 200
    harness.write(f"{FOLDER}/main.py", "mine")
    harness.write(f"{FOLDER}/tests/1.out", "mine")
    before = harness.snapshot(FOLDER)
    assert post(PROBLEM) == post(PROBLEM | {"url": "https://example.com/2/A"}) == 200
    assert (harness.folder / FOLDER / "main.py").read_bytes() == before["main.py"]
    assert (harness.folder / FOLDER / "tests/1.out").read_text() == "mine"
    assert [path.name for path in sorted((harness.folder / FOLDER).parent.iterdir())] == [
        "A-Two-Sums",
        "A-Two-Sums-2",
    ]


def test_odd_names_stay_text(harness, post):
    names = [
        "../../up",
        "$(touch x); `y`",
        "-rf",
        "한글 문제",
        '\x1b[2J\n"\0',
        "",
        "x" * 999,
        "\ud800",
    ]
    assert [post(PROBLEM | {"name": name, "group": "/.."}) for name in names] == [200] * len(names)
    folders = [path.parent for path in harness.folder.rglob("harness.toml")]
    assert {folder.parent for folder in folders} == {harness.folder / "in" / "problem"}
    assert len(folders) == len(names)
    assert all(re.fullmatch(r"\w[\w-]*", folder.name) for folder in folders)
    assert harness.judge(*(harness.folder / "in/problem").glob("2J/main.py")).verdict == "AC"


def test_refusals(harness, post):
    assert post(PROBLEM, Origin="https://example.com") == post(PROBLEM, Origin="null") == 403
    assert post(b"", Content_Length=str(1 << 30)) == 413
    escaping = PROBLEM | {"output": {"type": "file", "fileName": "../x"}}
    bad = [
        b"no JSON",
        b"\xff",
        b"[" * 100_000,
        [],
        {"tests": [1]},
        PROBLEM | {"timeLimit": -1},
        escaping,
    ]
    assert [post(body) for body in bad] == [400] * len(bad)
    assert not (harness.folder / "in").exists()
    assert harness("listen", "--port", post.port).refused(f"port {post.port}", "in use")
    assert post(PROBLEM) == 200
