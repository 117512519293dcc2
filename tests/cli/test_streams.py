"""Full and closed standard streams, in a real process, since Python meets them as it exits too."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from cli.launch import ROOT

SIMULATE = "simulate --acceptance 0.8 --window 4"
pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def draftlab(line, *more):
    launch = "import sys, cli.launch; sys.exit(cli.launch.main())"
    command = ["bash", "-o", "pipefail", "-c", f'"$0" -c "{launch}" {line}', sys.executable, *more]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("redirect", [">/dev/full", ">&-"])
@pytest.mark.parametrize("line", [SIMULATE, f"{SIMULATE} --json", "--help", "run --help"])
def test_output_that_cannot_be_written(line, redirect):
    status, _, err = draftlab(f"{line} {redirect}")
    assert (status, err.count("\n")) == (2, 1)
    assert "could not be written" in err


@pytest.mark.parametrize(
    "line",
    ["--wings 2>/dev/full", "--wings 2>&-", "check 2>/dev/full", f"{SIMULATE} >/dev/full 2>&1"],
)
def test_an_error_that_cannot_be_written(line):
    assert draftlab(line) == (2, "", "")


def test_closed_input():
    status, out, err = draftlab("explain-log - <&-")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "Cannot read" in err


def test_a_reader_that_has_gone_is_no_error():
    assert draftlab(f"{SIMULATE} | true") == (0, "", "")


def test_closed_standard_error_only_drops_the_progress(tiny):
    line = 'run Hi --json --max-new-tokens 4 --drafter lookup --target "$1" 2>&-'
    status, out, _ = draftlab(line, tiny.target)
    assert (status, json.loads(out)["identical"]) == (0, True)
