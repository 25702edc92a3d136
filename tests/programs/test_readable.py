"""The list of what a student's program may read, and the sandbox that is made of it."""

from dataclasses import replace

import pytest

from harness.process.sandbox import Sandbox
from harness.programs.languages import named
from harness.programs.runtime import readable_for


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch(0o755)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("RUSTUP_HOME", raising=False)
    make(tmp_path, "exam.txt", "bin/private.sh", ".local/share/keys", ".cargo/credentials.toml")
    return tmp_path


def sandbox_of(row):
    return Sandbox().only(readable_for(row), [])


def test_a_jdk_in_the_home_folder_is_readable_through_its_links(home):
    make(home, "jdks/21/bin/java", "jdks/21/bin/javac", "jdks/21/lib/modules", "jdks/21/conf/a")
    (home / "jdks/current").symlink_to("21")
    tools = {name: str(home / "jdks/current/bin" / name) for name in ("java", "javac")}
    sandbox = sandbox_of(replace(named("java"), tools=tools))
    assert not sandbox.hides(home / "jdks/21/lib/modules")
    assert not sandbox.hides(home / "jdks/21/conf/a")
    assert str(home / "jdks/current") in sandbox.spared
    assert sandbox.hides(home / "exam.txt")


def test_rustup_is_readable_but_not_the_credentials_beside_it(home):
    make(home, ".cargo/bin/rustc", ".rustup/settings.toml")
    sandbox = sandbox_of(replace(named("rust"), tools={"rustc": str(home / ".cargo/bin/rustc")}))
    assert not sandbox.hides(home / ".rustup/settings.toml")
    assert sandbox.hides(home / ".cargo/credentials.toml")


@pytest.mark.parametrize("compiler", ["bin/gcc", ".local/bin/gcc"])
def test_a_tool_among_the_users_own_files_opens_none_of_them(home, compiler):
    make(home, compiler)
    sandbox = sandbox_of(replace(named("c"), tools={"gcc": str(home / compiler)}))
    assert not sandbox.hides(home / compiler)
    assert sandbox.hides(home / "bin/private.sh")
    assert sandbox.hides(home / ".local/share/keys")


@pytest.mark.needs("gcc")
def test_a_folder_in_the_flags_is_readable_unless_it_is_the_home_folder(home):
    make(home, "acl/dsu.h")
    sandbox = sandbox_of(replace(named("c"), flags=(f"-I{home}/acl", f"-I{home}")))
    assert not sandbox.hides(home / "acl/dsu.h")
    assert sandbox.hides(home / "exam.txt")


def test_the_systems_own_secrets_are_not_on_the_list():
    sandbox = sandbox_of(None)
    assert not sandbox.hides("/bin/sh")
    for path in ("/etc/shadow", "/usr/src/app/exam.txt", "/var/mail/teacher", "/opt/course"):
        assert sandbox.hides(path)


def test_a_secret_stays_hidden_within_what_is_readable(tmp_path):
    make(tmp_path, "lib/a.so", "lib/class/amy.py", "lib/class/venv/b.so")
    readable = [str(tmp_path / "lib"), str(tmp_path / "lib/class/venv")]
    sandbox = Sandbox(hidden=(str(tmp_path / "lib/class"),)).only(readable, [])
    assert not sandbox.hides(tmp_path / "lib/a.so")
    assert sandbox.hides(tmp_path / "lib/class/amy.py")
    assert not sandbox.hides(tmp_path / "lib/class/venv/b.so")
