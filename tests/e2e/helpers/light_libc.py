# SPDX-License-Identifier: GPL-2.0-or-later
"""A copy of the C library for which Valgrind finds the symbols, but none of the DWARF.

Reading that DWARF is about two fifths of a short run. Valgrind finds it by the build id, so the
copy has another id, and a link to a debug file that holds only the symbols.
"""

import os
import re
import subprocess
from pathlib import Path


def _output(*command):
    return subprocess.check_output(command, text=True, env={**os.environ, "LC_ALL": "C"})


def linker_flags(cache):
    """Makes the copy once, and gives the flags that have a program use it. Hold a lock."""
    libc = Path(re.search(r"/\S+/libc\.so\S*", _output("ldd", "/bin/sh"))[0])
    found = re.search(r"Build ID: (\w\w)(\w+)", _output("readelf", "--notes", libc))
    debug_file = found and Path("/usr/lib/debug/.build-id", found[1], f"{found[2]}.debug")
    if not debug_file or not debug_file.exists():
        return []
    build_id = bytes.fromhex(found[1] + found[2])
    # Valgrind's default suppressions look for */lib*/libc.so.6.
    directory = cache / build_id.hex()[:16] / "lib"
    if not directory.exists():
        draft = directory.with_name("draft")
        draft.mkdir(parents=True, exist_ok=True)
        copy, symbols = draft / libc.name, draft / "libc.symbols"
        _output("objcopy", "--strip-debug", debug_file, symbols)
        for original, path in (libc, copy), (symbols, symbols):
            path.write_bytes(original.read_bytes().replace(build_id, build_id[::-1]))
        _output("objcopy", "-R", ".gnu_debuglink", f"--add-gnu-debuglink={symbols}", copy)
        draft.rename(directory)
    return [f"-Wl,-rpath={directory}"]
