"""A problem's graders as a package has them: a folder of `include/` for each language."""

from collections.abc import Sequence
from pathlib import Path

from harness.data.blob import Blob
from harness.errors import UsageError
from harness.programs import java
from harness.programs.graders import Grader, grader_for, graders_in
from harness.programs.languages import of_extension

_CODES = {"python": "python3"}
_PYTHON_GRADER = "the_grader.py"
_PYTHON_START = '''\
"""Starts the grader, and lets it import the submission, whatever that file is called."""

import runpy
import sys
from importlib.util import spec_from_file_location
from pathlib import Path

HERE = Path(__file__).parent
SUBMITTED = [path for path in HERE.glob("*.py") if path.name not in {files!r}]


class Submission:
    def find_spec(self, name, *_):
        if name == {module!r} and len(SUBMITTED) == 1:
            return spec_from_file_location(name, str(SUBMITTED[0]))


sys.meta_path.insert(0, Submission())
runpy.run_path(str(HERE / {grader!r}), run_name="__main__")
'''
_JAVA_START = """\
public class Main {{
    public static void main(String[] arguments) throws Throwable {{
        {grader}.main(arguments);
    }}
}}
"""


class ExportedGraders:
    def __init__(self, paths: Sequence[Path], version: str) -> None:
        if paths and version == "domjudge":
            raise UsageError("--format domjudge would lose the graders: use --format icpc")
        self._paths = paths
        self._is_legacy = version != "icpc"
        self._by_code = {_CODES.get(name, name): one for name, one in graders_in(paths).items()}

    @property
    def languages(self) -> list[str]:
        return list(self._by_code)

    def files(self) -> dict[str, Blob]:
        files: dict[str, Blob] = {}
        for code, grader in self._by_code.items():
            own = self._files_of(grader)
            files |= {f"include/{code}/{name}": content for name, content in own.items()}
        return files

    def _files_of(self, grader: Grader) -> dict[str, bytes]:
        """A package starts a program by the file or the class that has the usual name."""
        files = {name: path.read_bytes() for name, path in grader.files.items()}
        if grader.starter is None:
            return files
        path = grader.starter.path
        row = of_extension(path.suffix)
        if row and row.interpreted:
            stem = "__main__" if path.suffix == ".py" and not self._is_legacy else "main"
            own = files.pop(path.name)
            files[stem + path.suffix] = own
            if path.suffix == ".py" and grader.solution_name:
                files[_PYTHON_GRADER] = own
                start = _PYTHON_START.format(
                    files=sorted(files),
                    module=Path(grader.solution_name).stem,
                    grader=_PYTHON_GRADER,
                )
                files[f"{stem}.py"] = start.encode()
        elif grader.solution_name:
            cause = f"{path} includes {grader.solution_name}, which a package would compile twice"
            raise UsageError(f"{cause}: declare the functions in a header")
        elif path.suffix == ".java" and "Main.java" not in files:
            start = _JAVA_START.format(grader=java.classes(grader.starter.text).main)
            files["Main.java"] = start.encode()
        return files

    def name_of(self, solution: Path) -> str | None:
        """Return the name that a solution's file must have, if its grader asks for one."""
        row = of_extension(solution.suffix)
        grader = grader_for(self._paths, row) if row else None
        return grader.solution_name if grader else None
