#!/bin/bash
# Print a Python of one of the given versions that can make virtual environments, or say what to install.
# Usage: [PYTHON=path] find_python.sh 3.11 3.13
set -u

candidates() {
    if [ -n "${PYTHON-}" ]; then
        echo "$PYTHON"
        return
    fi
    printf '%s\n' "python$1" python3 "${PYENV_ROOT:-$HOME/.pyenv}/versions/$1".*/bin/python
    uv python find --no-project --system "$1" 2>/dev/null
}

for version in "$@"; do
    while read -r python; do
        "$python" -c 'import sys; sys.exit("%d.%d" % sys.version_info[:2] != sys.argv[1])' "$version" 2>/dev/null || continue
        "$python" -c 'import ensurepip, sys; print(sys.executable)' 2>/dev/null && exit
        lacks_venv="$python cannot make virtual environments. On Debian or Ubuntu, run: apt-get install python$version-venv"
    done < <(candidates "$version")
done

if [ -n "${lacks_venv-}" ]; then
    echo "$lacks_venv"
else
    versions="$*"
    echo "Found no Python ${versions// / or }${PYTHON:+ at PYTHON=$PYTHON}."
    echo "Install it with one of these, then run make again (add PYTHON=/path/to/python if it is not on PATH):"
    echo "    apt-get install python$1-venv    (Debian 12 has 3.11, Debian 13 has 3.13)"
    echo "    brew install python@$1"
    echo "    uv python install $1"
fi >&2
exit 1
