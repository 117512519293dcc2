#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}"

has_venv() { "$1" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

python=python3
if ! has_venv python3; then
  # Ubuntu 22.04's own Python is too old, but it offers 3.11. Later ones lack only venv.
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || python=python3.11
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install --yes "$python" "$python-venv"
fi
"$python" -m venv venv
venv/bin/pip install --quiet --requirement source/requirements.txt

# Grading anything downloads the sandbox into the image.
export DRAFTLAB_CACHE="${DRAFTLAB_CACHE:-$PWD/cache}"
echo "def verify(): pass" >warm-up.py
(cd source && ../venv/bin/python -c "import cli.launch; exit(cli.launch.main())" grade ../warm-up.py)
rm warm-up.py
