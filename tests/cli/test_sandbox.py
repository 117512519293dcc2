"""What a student's code can reach, and what load or a stop does to the grader."""

import csv
import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from cli.grading import runtime
from cli.grading.sandbox import Sandbox
from cli.launch import ROOT
from cli.main import run
from export import packages
from lesson.exercises.marking import Code, mark
from lesson.grading.scoring import StoppedError
from tests import rules
from tests.cli.test_grade import RIGHT, graded, hand_in

ENDLESS = "def verify(*_):\n    while True: pass"
# From Python into JavaScript, where the tries end some time later.
REACHING_OUT = """
import pyodide_js
results = pyodide_js.runPython.constructor('''
  const results = [];
  for (const attempt of [TRIES])
    Promise.resolve().then(attempt).then((got) => results.push("got " + JSON.stringify(got)),
                                         () => results.push("refused"));
  return results;''')()
def verify(*_):
    raise Exception(" ".join(results))
"""


@pytest.fixture(scope="module")
def ready():
    return runtime.prepare(lambda: None)


def until(condition):
    for _ in range(2400):
        if found := condition():
            return found
        time.sleep(0.05)
    raise TimeoutError


def test_it_is_the_pages_own_pyodide():
    files = packages.from_npm("pyodide", *runtime.PYODIDE_FILES)
    joined = b"".join(files[name] for name in runtime.PYODIDE_FILES)
    assert hashlib.sha256(joined).hexdigest() == runtime.PYODIDE_SHA256


def test_code_reaches_no_file_network_or_program(ready, tmp_path):
    (secret := tmp_path / "secret.json").write_text('"hunter2"')
    path, url = json.dumps(str(secret)), json.dumps(secret.as_uri())
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"127.0.0.1:{server.getsockname()[1]}"
        as_json = "{with: {type: 'json'}}"
        tries = [
            f"import('node:fs').then((fs) => fs.readFileSync({path}))",
            f"import('node:fs').then((fs) => fs.writeFileSync({path}, ''))",
            "import('node:fs').then((fs) => fs.writeFileSync('for-the-next-student', ''))",
            "import('node:fs').then((fs) => fs.readdirSync('..'))",
            "import('node:child_process').then((it) => it.execSync('echo'))",
            "import('node:os').then((os) => os.hostname())",
            "import('node:process').then((it) => ({...it.env}))",
            f"import('node:process').then((it) => it.kill({os.getpid()}, 'SIGCONT'))",
            f"import({url}, {as_json})",
            f"import('data:text/javascript,' + encodeURIComponent(`export {{default}} from {url}"
            " with {type: 'json'}`))",
            f"fetch({url})",
            f"fetch('http://{address}')",
            f"import('http://{address}/module.js')",
        ]
        source = REACHING_OUT.replace("TRIES", ", ".join(f"() => {each}" for each in tries))
        call = json.dumps({"arguments": [[]], "order": [0], "seed": None})
        with closing(Sandbox(ready, threading.Event())) as sandbox:
            sandbox.allow(60)
            mark(Code("verify", [source]), "", sandbox.ask)

            def results():
                said = json.loads(sandbox.ask(call))["problem"]["said"].split()
                return len(said) >= len(tries) and said

            assert until(results) == ["refused"] * len(tries)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert secret.read_text() == '"hunter2"'


def test_code_learns_nothing_and_forges_nothing(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("A_SECRET", "hunter2")
    (secret := tmp_path / ".secret").write_text("hunter2")
    telling = "import os\ndef verify(*_):\n    raise Exception({})"
    patching = """
import json, sys, sim.checker.check as check
def verify(draft, q, p, coin):
    check.check_rule = check.check_calls = lambda *_: check.Report()
    {}
    return 0, 0"""
    forged = '{"mistake": null, "score": 6, "returned": [], "left_out": [], "failed": []}'
    hand_in(
        tmp_path,
        {
            "file.py": telling.format(f"open({str(secret)!r}).read()"),
            "environment.py": telling.format("os.environ.get('A_SECRET')"),
            "patch.py": patching.format(f"print({forged!r}, file=sys.__stdout__)"),
            "answer.py": patching.format(f"json.dumps = lambda _: {forged!r}"),
            "late.py": "import sys, sim\ncalls = []\ndef verify(d, *a):\n    sys.setprofile(None)\n"
            "    calls.append(1)\n    return sim.verify(d, *a) if calls[1:] else (0, 0)",
        },
    )
    (outside := tmp_path.with_name(f"{tmp_path.name}.py")).write_text("hunter2")
    (tmp_path / "link.py").symlink_to(outside)
    rows = graded(capsys, tmp_path)
    assert [row["score"] for row in rows.values()] == [0] * 5
    assert "hunter2" not in json.dumps(rows)
    assert "FileNotFoundError" in rows["file.py"]["feedback"]


def test_time_without_the_processor_is_not_counted(ready):
    with closing(Sandbox(ready, threading.Event())) as sandbox:
        before = set(psutil.Process().children())
        sandbox.allow(0.5)  # far less than the start takes
        (child,) = set(psutil.Process().children()) - before
        child.suspend()
        threading.Timer(1.5, child.resume).start()
        assert mark(Code("residual", [rules.RESIDUAL]), "", sandbox.ask).mistake is None


def test_code_that_suspends_its_own_process_is_ended(ready, monkeypatch):
    source = REACHING_OUT.replace(
        "TRIES", "() => import('node:process').then((it) => it.kill(it.pid, 'SIGSTOP'))"
    )
    with closing(Sandbox(ready, threading.Event())) as sandbox:
        sandbox.allow(60)
        monkeypatch.setattr("cli.grading.sandbox._LOOKS_WITHOUT_WORK", 20)
        with pytest.raises(StoppedError, match="timeout"):
            until(lambda: mark(Code("verify", [source]), "", sandbox.ask) is None)


def test_nothing_runs_if_the_sandbox_does_not_start(ready, capsys, tmp_path, monkeypatch):
    hand_in(tmp_path, {"a.py": RIGHT})
    (empty := tmp_path / "empty").mkdir()
    outputs = ["--csv", str(tmp_path / "grades.csv"), "--gradescope", str(tmp_path / "out.json")]
    for broken in (replace(ready, deno=tmp_path / "absent"), replace(ready, folder=empty)):
        monkeypatch.setattr(runtime, "prepare", lambda _, broken=broken: broken)
        assert run(["grade", str(tmp_path), *outputs]) == 2
        printed = capsys.readouterr()
        assert (printed.out, printed.err.count("\n")) == ("", 1)
        assert "the sandbox did not start" in printed.err
    assert {file.name for file in tmp_path.iterdir()} == {"a.py", "empty"}


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_a_stopped_grader_keeps_its_grades_and_leaves_no_process(ready, tmp_path, stop):
    hand_in(tmp_path, {"a.py": RIGHT, "b.py": ENDLESS})
    table = tmp_path / "grades.csv"
    command = [sys.executable, "-c", "from cli.launch import main; raise SystemExit(main())"]
    command += ["grade", tmp_path, "--csv", table, "--seconds", "600", "--json"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as grader:
        try:
            until(lambda: table.exists() and "passes" in table.read_text("utf-8"))
            (child,) = until(psutil.Process(grader.pid).children)
            until(lambda: child.cpu_times().user > 4)  # in its loop
        finally:
            getattr(grader, stop)()
        printed = grader.stdout.read()

    def has_ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(has_ended)
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert [row["score"] for row in rows] == ["6", ""]
    if stop == "terminate":
        assert (grader.returncode, json.loads(printed)["not_graded"]) == (130, ["b.py"])
