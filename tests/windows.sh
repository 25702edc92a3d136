#!/usr/bin/env bash
# Runs tests/backends on Windows' Python, under Wine. Its arguments go to pytest.
# It needs Debian and micromamba, and installs the rest in .toolchains/windows.
# Wine 8 fails to start one process in several thousand, with "Internal error". That gives JE.
set -euo pipefail
cd "$(dirname "$0")/.."
home=$PWD/.toolchains/windows
export WINEPREFIX=$home/wine WINEDEBUG=-all LC_ALL=C.UTF-8

if ! command -v wine >/dev/null; then
    $([ "$(id -u)" = 0 ] || echo sudo) apt-get install --yes --no-install-recommends wine wine64
fi
if [ ! -d "$home/python" ]; then
    CONDA_OVERRIDE_WIN=10 micromamba create --yes --platform win-64 --prefix "$home/python" \
        --channel conda-forge python=3.11 m2w64-gcc >/dev/null
fi
packages=$home/python/Lib/site-packages
if [ ! "$packages/harness.pth" -nt pyproject.toml ]; then
    # pip goes by the markers of the machine that it runs on, so what only Windows needs is named.
    rm -rf "$home/wheel"
    .venv/bin/pip wheel --quiet --no-deps --wheel-dir "$home/wheel" .
    .venv/bin/pip install -qq --upgrade --target "$packages" --platform win_amd64 \
        --python-version 3.11 --only-binary :all: \
        "$(echo "$home"/wheel/*.whl)[statement]" colorama pytest pytest-timeout
    # The checkout is what is tested.
    rm -r "$packages/harness"
    echo "Z:$PWD" >"$packages/harness.pth"
fi

export WINEPATH="Z:$home/python;Z:$home/python/Library/bin;Z:$home/python/Library/mingw-w64/bin"
if [ ! -f "$home/python/bcryptprimitives.dll" ]; then
    # Packages that are written in Rust need this function of Windows, which Wine 8 lacks.
    echo 'char SystemFunction036(void*, int); int ProcessPrng(void* to, int n) { return SystemFunction036(to, n); }' >"$home/prng.c"
    wine gcc -shared -o "Z:$home/python/bcryptprimitives.dll" "Z:$home/prng.c" -ladvapi32 </dev/null 2>&1 | cat
fi

# conda-forge's MinGW knows no later standard.
printf '[cpp]\nflags = "-O2 -std=gnu++14 -static -DONLINE_JUDGE"\n' >"$home/languages.toml"
export HARNESS_TEST_LANGUAGES=Z:$home/languages.toml
# Wine's Python needs real streams, and a pipe is one.
wine "$home/python/python.exe" -m pytest -p no:cacheprovider "${@:-tests/backends}" </dev/null 2>&1 | cat
