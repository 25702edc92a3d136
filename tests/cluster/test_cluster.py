"""`--scheduler`. Starting a cluster is slow, so one test takes one cluster through it all."""

import json
import re
import shutil
import signal
import socket

import psutil
import pytest

from harness.cluster.bundle import Packer
from tests import kernel
from tests.cluster.scheduler import Cluster, wait_until
from tests.driver import ROOT, SUM
from tests.formats.test_packages import ICPC_CHECKER
from tests.judging.test_interaction import ICPC, RIGHT
from tests.workflows.submit.test_grade import ADD, MINUS, zipped

MEASURED = ("cpu_ms", "wall_ms", "memory_kib")


def unmeasured(done):
    return done.code, json.loads(
        done.out, object_hook=lambda each: {key: each[key] for key in each if key not in MEASURED}
    )


@pytest.fixture
def cluster(harness, tmp_path):
    unseen = harness.folder if kernel.has_namespaces(harness.python, None) else None
    cluster = Cluster(tmp_path / "cluster", harness.environment, unseen)
    yield cluster
    cluster.close()


def sleepers(cluster):
    workers = (psutil.Process(each.pid) for each in cluster.workers.values())
    return [
        each for worker in workers for each in worker.children(recursive=True) if is_sleeper(each)
    ]


def is_sleeper(process):
    try:
        return process.cmdline()[:1] == ["sleep"]
    except psutil.Error:
        return False


@pytest.mark.needs("gcc")
def test_a_cluster_judges_as_this_machine_does(package, cluster):
    table = package.write("../no-c.toml", "[c]\ntools = {gcc = 'absent-gcc'}")
    other = shutil.copytree(ROOT / "harness", cluster.folder / "code/harness")
    (other / "api.py").write_text((other / "api.py").read_text() + "# Another version.\n")
    cluster.add("whole")
    cluster.add("no-gcc", HARNESS_LANGUAGES=str(table))
    cluster.add("outdated", PYTHONPATH=str(other.parent))
    there = "--scheduler", cluster.address
    cluster.settle()

    # Sources with files beside them, a checker with a module, and every kind of verdict.
    package.write("p/problem.yaml", "validation: custom\nlimits: {time_limit: 0.3}")
    package.write("p/output_validators/v/main.py", "import rule")
    package.write("p/output_validators/v/rule.py", ICPC_CHECKER)
    sources = {f"{n}.c": ADD["main.c"].replace("add.h", f"lib/{n % 2}.h") for n in range(4)}
    sources |= {
        "lib/0.h": ADD["add.c"],
        "lib/1.h": ADD["add.c"].replace("+", "-"),
        "bad.c": "int main( {",
    }
    sources |= {
        "a.py": "import lib.sum",
        "lib/sum.py": SUM,
        "crash.py": "1 / 0",
        "slow.py": "while True: pass",
    }
    sources |= {
        "peek.py": f"print(open('{package.folder}/p/data/sample/1.ans').read())",
        "what.xyz": "",
    }
    for name, text in sources.items():
        package.write(f"s/{name}", text)
    names = [f"s/{name}" for name in sources if "/" not in name and name != "peek.py"]
    done = package.judge(*names, *there)
    assert unmeasured(done) == unmeasured(package.judge(*names))
    assert [each["verdict"] for each in done.json["solutions"]] == [
        "AC",
        "WA",
        "AC",
        "WA",
        "CE",
        "AC",
        "RTE",
        "TLE",
        "JE",
    ]
    assert re.search("worker outdated .* runs harness version", done.err)
    assert re.search("worker no-gcc .* absent-gcc", done.err)
    cluster.remove("outdated")

    # A spec is the checker there too.
    package.write("any/input.spec", "n\noutput: x\nwhere\n1 <= n <= 9\n1 <= x <= n")
    package.write("any/tests/1.in", "2\n")
    package.write("any/tests/1.out", "1\n")
    others = [package.write(f"any/{x}.py", f"print({x})") for x in (2, 3)]
    done = package("judge", *others, *there, "--json", "-")
    assert done.code == 1, done
    assert [each["verdict"] for each in done.json["solutions"]] == ["AC", "WA"]

    # The cases are not sent again, and stay out of a program's reach.
    kept = {
        path: path.stat().st_ino for path in (cluster.folder / "whole/cache/results").glob("*/*")
    }
    assert package.judge("s/peek.py", *there).verdict == "RTE"
    assert len(kept) > 4
    assert kept == {path: path.stat().st_ino for path in kept}

    # A class, on an interactive problem.
    package.write("c/1.in", "3\n")
    package.write("class/amy.zip", zipped({"main.py": "import talk", "talk.py": RIGHT}))
    package.write("class/bob.py", MINUS)
    grade = (
        "grade",
        "class",
        "--cases",
        "c",
        "--interactor",
        package.write("i.py", ICPC),
        "--csv",
        "-",
    )
    assert "amy,AC,1,1,100" in (done := package(*grade, *there)).out
    assert done.out == package(*grade).out

    # A worker accepts a prompt as this machine would.
    package.write("sums/1.in", "1 2\n")
    package.write("sums/1.out", "3\n")
    package.write("asking/cy.py", "print(sum(map(int, input('Enter two numbers: ').split())))")
    prompts = "grade", "asking", "--cases", "sums", "--allow-prompts", "--csv", "-"
    assert "cy,AC,1,1,100" in package(*prompts, *there).out

    # Ctrl-C stops the programs.
    package.write("long.py", "import os; os.system('sleep 100')")
    with package.start("judge", "long.py", "--problem", "p", "-t", 100, *there) as client:
        wait_until(lambda: sleepers(cluster))
        client.send_signal(signal.SIGINT)
        assert client.wait(60) == 130
    wait_until(lambda: not sleepers(cluster), 30)

    # A worker that is frozen holds up no other.
    for number in range(4):
        package.write(f"many/{number}.py", f"import os; os.system('sleep 0.4')\n{SUM}")
    with package.start("judge", "many", "--problem", "p", "-t", 5, *there) as client:
        wait_until(lambda: len(sleepers(cluster)) == 2)
        cluster.workers["whole"].send_signal(signal.SIGSTOP)
        out, err = client.communicate(timeout=60)
    cluster.workers["whole"].send_signal(signal.SIGCONT)
    assert b"4 solutions: 4 AC" in out
    assert re.search(rb"worker whole .* does not respond", err)
    wait_until(lambda: not sleepers(cluster), 30)

    # A worker that is killed costs no result.
    with package.start("judge", "many", "--problem", "p", "-t", 5, "--json", "-", *there) as client:
        wait_until(lambda: len(sleepers(cluster)) == 2)
        cluster.remove("whole")
        out, _ = client.communicate(timeout=120)
    assert [each["verdict"] for each in json.loads(out)["solutions"]] == ["AC"] * 4

    # With no worker that has the compiler, no contestant is blamed.
    assert (done := package.judge("s/0.c", "s/a.py", *there)).code == 2
    assert [each["verdict"] for each in done.json["solutions"]] == ["JE", "AC"]


def test_a_scheduler_that_never_answers(sums):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert sums.submit("a.py", SUM, "--scheduler", address).refused("cannot reach")


@pytest.mark.parametrize(
    ("entry", "needed"),
    [
        ({"a.cpp": '#include "lib/x.h"'}, {"lib/x.h": '#include "../y.h"', "y.h": ""}),
        (
            {"app/Main.java": "package app; import util.*; class Main { List a; Helper b; }"},
            {"util/List.java": "", "app/Helper.java": ""},
        ),
        ({"main.rs": "mod graph;"}, {"graph.rs": "mod edge;", "graph/edge.rs": ""}),
        (
            {"a.py": "import lib.x; open('words.txt'); open('1.out')"},
            {"lib/x.py": "", "words.txt": ""},
        ),
    ],
)
def test_a_source_travels_with_the_files_that_it_names(harness, entry, needed):
    paths = [harness.write(name, text) for name, text in (entry | needed).items()]
    for name in ("1.out", "other.cpp", "app/Other.java", "other.rs", "other.py"):
        harness.write(name, "")
    packer = Packer(is_hidden=lambda path: path.endswith(".out"))
    assert set(packer.pack(paths[:1])) == set(map(str, paths))
