"""Resolves the dependencies from wheels alone, for each platform: python tests/bench/wheels.py

It needs uv on the PATH.
"""

import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2] / "pyproject.toml"
SYSTEMS = ("manylinux_2_28", "apple-darwin", "pc-windows-msvc")

for platform in (f"{chip}-{system}" for system in SYSTEMS for chip in ("x86_64", "aarch64")):
    for python in ("3.11", "3.12", "3.13", "3.14", "3.15"):
        options = ["--only-binary=:all:", "--python-platform", platform, "--python-version", python]
        done = subprocess.run(["uv", "pip", "compile", PROJECT, *options], capture_output=True)
        reason = " ".join(done.stderr.decode().split())[:200] if done.returncode else "wheels"
        print(platform, python, reason)
