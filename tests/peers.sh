#!/usr/bin/env bash
# Export each problem in both formats, and have the real tools verify them. bt has no scoring.
# PEER_PYTHON must be Python 3.13. PEERS names a folder in which to keep the tools between runs.
set -euo pipefail
bin=$(cd "$(dirname "$0")/../.venv/bin" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
peers=${PEERS:-$work}
for tool in bapctools problemtools; do
    [ -d "$peers/$tool" ] || "${PEER_PYTHON:-python3.13}" -m venv "$peers/$tool"
    "$peers/$tool/bin/pip" install --quiet "$tool"
done

# problemtools assumes PyPy and Java 21. bt needs pypy3 on PATH.
export PATH=$bin:$PATH XDG_CONFIG_HOME=$work/config
mkdir -p "$XDG_CONFIG_HOME/problemtools"
cat >"$XDG_CONFIG_HOME/problemtools/languages.yaml" <<YAML
java:
  compile: '$(command -v javac) -encoding UTF-8 -sourcepath {path} -d {path} {files}'
  run: '$(command -v java) -XX:+UseSerialGC -Xss64m -Xmx{memlim}m -cp {path} {mainclass}'
python3:
  compile: '$bin/python -m py_compile {files}'
  run: '$bin/python "{mainfile}"'
YAML

cd "$work"
harness new streak
harness new pair --template cpp
harness new groups --template subtasks
harness new guess --template interactive
if [ -n "${TESTLIB:-}" ]; then
    cp "$TESTLIB" testlib.h
    harness new apart --template testlib
else
    echo "The testlib template is left out: set TESTLIB to the path of testlib.h"
fi
parts=(config validators data submissions)
if command -v pdflatex >/dev/null; then
    parts+=(statement)
else
    echo "The statements are not checked: that needs LaTeX"
fi
mkdir icpc legacy
for problem in ${PROBLEMS:-streak pair groups guess ${TESTLIB:+apart} snakes}; do
    from=(--problem "$problem")
    [ "$problem" != snakes ] || from=(--problem "$bin/../..")
    harness export --format icpc --out "icpc/$problem" "${from[@]}"
    harness export --format icpc-legacy --out "legacy/$problem" "${from[@]}"
    if [ "$problem" != groups ]; then
        (cd "icpc/$problem" && "$peers/bapctools/bin/bt" validate --no-bar)
        (cd "icpc/$problem" && "$peers/bapctools/bin/bt" run --no-bar --no-generate)
    fi
    "$peers/problemtools/bin/verifyproblem" "legacy/$problem" -p "${parts[@]}"
done
