"""Text, archives and a package's small files, as people save them."""

import os
import zipfile

import pytest

from harness import HarnessError
from harness.data.archive import unzip
from harness.data.text import decode
from harness.formats.icpc.settings import Settings
from harness.formats.icpc.time_limit import stated_time_limit
from harness.launcher import portable, processes
from harness.programs.languages import named
from harness.programs.source import SourceFile


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('print("Größe")', "latin-1"),
        ('#include <cstdio>\nint main() { puts("Größe"); }', "latin-1"),
        ('print("café")', "latin-1"),
        ('print("Maße — 5 €")', "cp1252"),
        ('print("Привет, мир")', "cp1251"),
        ("a" * 300_000 + "é", "utf-8"),
        ("# 풀이\nprint(3)", "cp949"),
        ('print("Größe 뱀")', "utf-8-sig"),
        ('print("Größe 뱀")', "utf-16"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_text_is_decoded(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("language", ["c", "cpp20", "perl"])
@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_a_compiler_that_takes_any_bytes_gets_them_as_they_are(tmp_path, language, encoding):
    raw = 'puts("café");\r\n'.encode(encoding)
    (tmp_path / "a.txt").write_bytes(raw)
    file = SourceFile.read(tmp_path / "a.txt", named(language))
    assert file.content == raw
    assert file.is_current()


def test_a_c_source_in_utf_16_is_converted(tmp_path):
    (tmp_path / "a.c").write_text('puts("café");', "utf-16")
    assert SourceFile.read(tmp_path / "a.c", named("c")).content == 'puts("café");'.encode()


def test_any_bytes_can_be_decoded():
    assert len(decode(bytes(range(256)))) == 256


def zip_with(path, entries):
    with zipfile.ZipFile(path, "w") as archive:
        for name, link in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o120777 if link else 0o100644) << 16
            archive.writestr(entry, link or "text")
    return path


@pytest.mark.parametrize(("name", "encoding"), [("Jürgen.py", "cp437"), ("홍길동.py", "utf-8")])
def test_the_names_in_a_zip_are_decoded(tmp_path, name, encoding):
    raw = name.encode(encoding)
    path = zip_with(tmp_path / "a.zip", {"x" * len(raw): None})
    path.write_bytes(path.read_bytes().replace(b"x" * len(raw), raw))
    assert os.listdir(unzip(path, tmp_path / "out", 1, 9)) == [name]


@pytest.mark.parametrize(
    "links",
    [{"a": ".."}, {"a": "/"}, {"a": ".", "a/b": ".."}, {"a": "..", "a/planted": "x"}],
)
def test_no_link_leads_out_of_a_zip(tmp_path, links):
    with pytest.raises(HarnessError, match="outside"):
        unzip(zip_with(tmp_path / "a.zip", links), tmp_path / "out", 1, 9, links=True)
    assert sorted(os.listdir(tmp_path)) == ["a.zip", "out"]


@pytest.mark.parametrize(
    ("name", "text", "seconds"),
    [
        ("domjudge-problem.ini", "timelimit='.5'", 0.5),
        ("domjudge-problem.ini", "# timelimit=7\ntimelimit=2", 2),
        ("domjudge-problem.ini", '; timelimit=7\r\nname=x\r\ntimelimit = "1.5"\r\n', 1.5),
        ("domjudge-problem.ini", "special_timelimit=7", None),
        (".timelimit", "\ufeff.25\n", 0.25),
    ],
)
def test_a_contest_systems_time_limit(tmp_path, name, text, seconds):
    (tmp_path / name).write_text(text)
    assert stated_time_limit(tmp_path, Settings(tmp_path), pytest.fail) == seconds


def test_a_time_limit_that_is_no_number(tmp_path):
    (tmp_path / ".timelimit").write_text("1,5")
    with pytest.raises(HarnessError, match="'1,5'"):
        stated_time_limit(tmp_path, Settings(tmp_path), pytest.fail)


def test_without_proc_nothing_reads_it(monkeypatch):
    monkeypatch.setattr(processes.ProcessTree, "_members", pytest.fail)
    tree = portable.PortableTree()
    assert tree.sleep() == processes.POLLING
    assert tree.has_open(0) is True
