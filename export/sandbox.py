"""The document in which a student's code is run for grading in the browser."""

import base64
import hashlib

from lesson import WEB

_POLICY = "default-src 'none'; script-src data: 'unsafe-eval' 'sha256-{}'; worker-src data:"


def document() -> bytes:
    script = (WEB / "grading" / "frame" / "frame.js").read_text("utf-8")
    policy = _POLICY.format(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode())
    head = f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{policy}">'
    return f"<!doctype html>{head}<title>Draftlab</title><script>{script}</script>".encode()
