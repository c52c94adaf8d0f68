# SPDX-License-Identifier: GPL-2.0-or-later
"""Recordings of annotate/kernel.c in --mode=code, and what `jitreg annotate` makes of any."""

import functools
import json
import tempfile
from pathlib import Path

from harness import guest, jitreg, valgrind

SOURCE = """function kernel(n) {
\tif (n % 4 == 0)
        sum = triple(n)
    callees[n % 2]()
    repeat while (--n)
}
triple(n) = plus(3 * n)
plus(x) = sum + x
"""


@functools.lru_cache(maxsize=None)
def _recording(arguments: tuple) -> bytes:
    with tempfile.TemporaryDirectory() as directory:
        valgrind("--mode=code", "--jitreg-out-file=code", guest("annotate/kernel.c"), *arguments,
                 tool="jitreg", cwd=directory)
        return Path(directory, "code").read_bytes()


def kernel(*versions: object, source: str = "k.src", path: str = "jitreg.out.1") -> Path:
    """Puts a recording at `path`, and its source at k.src. `versions` are names and rounds."""
    Path("k.src").write_text(SOURCE)
    Path(path).write_bytes(_recording((source, *(versions or ("kernel", 1000)))))
    return Path(path)


def annotate(*arguments: object, **options: object) -> str:
    return jitreg("annotate", *arguments, **{"env": {"COLUMNS": ""}, **options}).stdout


def functions(*arguments: object) -> list:
    return json.loads(annotate("--format=json", *arguments))["functions"]
