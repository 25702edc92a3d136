"""Adding a test to a package from Polygon. The rest of problem.xml stays byte for byte."""

import re
from pathlib import Path
from xml.sax.saxutils import quoteattr

from harness.data.blob import Blob, write_whole
from harness.data.files import shown
from harness.errors import UsageError

_TESTSET = re.compile(rb"""<testset\s+name=["']tests["']\s*>.*?(?=</tests>)""", re.DOTALL)
_COUNT = re.compile(rb"(?<=<test-count>)\s*\d+\s*")


def add_test(root: Path, group: str | None, data: Blob, answer: Blob) -> Path:
    path = root / "problem.xml"
    xml = path.read_bytes()
    found = _TESTSET.search(xml)
    if found is None:
        raise UsageError(f"no test can be added to {shown(path)}: give --save a folder")
    testset = found[0]
    number = len(re.findall(rb"<test[\s/>]", testset)) + 1
    files = [root / (_pattern(testset, kind) % number) for kind in (b"input", b"answer")]
    for file in files:
        if file.exists():
            raise UsageError(f"{shown(file)} is no test of the package: move it away")
    for file, content in zip(files, (data, answer), strict=True):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, content)
    attributes = f" group={quoteattr(group)}" if group else ""
    attributes += ' points="0"' if b" points=" in testset else ""
    listed = testset.rstrip()
    indent = re.findall(rb"(\s*)<test[\s/>]", testset)[-1]
    entry = indent + f'<test method="manual"{attributes}/>'.encode()
    testset = _COUNT.sub(b"%d" % number, listed) + entry + testset[len(listed) :]
    write_whole(path, xml[: found.start()] + testset + xml[found.end() :])
    return Path(shown(files[0]))


def _pattern(testset: bytes, kind: bytes) -> str:
    """The package has been loaded, so it has such a pattern, which leads to no other folder."""
    [pattern] = re.findall(rb"<%b-path-pattern>(.*?)</" % kind, testset, re.DOTALL)
    return str(pattern.decode().strip().replace("\\", "/"))
