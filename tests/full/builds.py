# SPDX-License-Identifier: GPL-2.0-or-later
"""The further builds that the stages need. They stay in build/full, for the next run."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("JITREG_BUILD", ROOT / "build")).resolve()
FULL = BUILD / "full"
VERSION = (BUILD / "valgrind/.jitreg/version").read_text().strip()

# Options for pytest: leave out what another Valgrind cannot change.
INDEPENDENT_OF_VALGRIND = ["--repeating", *(f"--ignore-glob=*/test_{name}.py" for name in (
    "bootstrap", "valgrind_source", "installing", "reader_*", "fuzz", "dwarf_readers", "layering*",
    "browse_*", "regtest_verdicts"))]


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, stdin=subprocess.DEVNULL, **options)


def make(directory, *arguments, **options):
    call("make", "-s", "--no-print-directory", f"-j{os.cpu_count()}", "-C", directory, *arguments,
         **options)


def supported_versions():
    lines = (ROOT / "patches/valgrind-versions").read_text().splitlines()
    return [line.split()[0] for line in lines if not line.startswith("#")]


def build(name, *options, version=VERSION):
    """Brings one build up to date, and gives its directory."""
    directory = FULL / name
    directory.mkdir(parents=True, exist_ok=True)
    options = [f"--with-valgrind-version={version}", *options]
    record = directory / "configured"
    if not record.exists() or record.read_text() != repr(options):
        # A relative path keeps the directory out of the objects, for ccache.
        call(os.path.relpath(ROOT / "configure", directory), "--quiet", *options, cwd=directory)
        record.write_text(repr(options))
    make(directory)
    return directory
