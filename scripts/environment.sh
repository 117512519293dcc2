# Sourced by the other scripts. `prepare FILE` makes .venv and installs FILE and Draftlab into it,
# unless it has done so since the requirements last changed.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

find_python() {
  local candidate
  for candidate in "${PYTHON:-python3}" python3.11 python3.12 python3.13 python3.14 python; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "Draftlab needs Python 3.11 or later. Install it, or name it: PYTHON=/path/to/python" >&2
  return 1
}

prepare() {
  local requirements=$1 python fingerprint
  if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
    python=$(find_python)
    "$python" -m venv --clear .venv
  fi
  fingerprint=$({ pwd; cat requirements*.txt pyproject.toml; } | cksum)
  if [ "$(cat ".venv/$requirements.installed" 2>/dev/null)" != "$fingerprint" ]; then
    echo "Installing into .venv. The first time, this takes a few minutes." >&2
    .venv/bin/python -m pip install --quiet -r "$requirements" --editable . >&2
    echo "$fingerprint" >".venv/$requirements.installed"
  fi
  export PATH="$PWD/.venv/bin:$PATH"
}
