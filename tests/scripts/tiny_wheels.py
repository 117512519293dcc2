"""Wheels of one module. It is also the build back end of a stand-in `draftlab` command."""

import zipfile
from pathlib import Path

_DRAFTLAB = """import json, os, sys
def main():
    installer = os.environ["DRAFTLAB_INSTALLER"]
    print(json.dumps({"arguments": sys.argv[1:], "folder": os.getcwd(), "installer": installer}))
"""


def write(folder, name, version, *requires):
    info = f"{name}-{version}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = {
        f"{name}/__init__.py": _DRAFTLAB if name == "draftlab" else "",
        f"{info}/METADATA": "\n".join([*fields, *(f"Requires-Dist: {each}" for each in requires)]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
        f"{info}/RECORD": f"{name}/__init__.py,,\n",
    }
    path = Path(folder, f"{name}-{version}-py3-none-any.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for file, content in files.items():
            wheel.writestr(file, content)
    return path.name


def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    return write(wheel_directory, "draftlab", 1, "pages", "torch")
