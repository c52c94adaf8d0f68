# SPDX-License-Identifier: GPL-2.0-or-later
"""Drives tests/guests/channels/publisher.c."""

from pathlib import Path

from harness import BIN, guest, run, valgrind
from scripted_jit import stub_names

CODE = 0x70000000
MAP = "/tmp/perf-#.map"
DUMP = "jit-#.dump"


def line(name, offset=0, size=32):
    return f"{CODE + offset:x} {size:x} {name}\n"


def saved(contents):
    """The name of a new file that holds these bytes or this text."""
    path = Path(f"file-{len(list(Path().glob('file-*')))}")
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


def remove_maps(pids):
    for pid in set(pids):
        Path(f"/tmp/perf-{pid}.map").unlink(missing_ok=True)


def publish(*script, options=(), tool="none", before=None, **keywords):
    """Runs the script. `before` is a shell command that runs first, with the same process id."""
    command = [*options, guest("channels/publisher.c", "-O0"), *script]
    if before:
        result = run("sh", "-c", before + '; exec "$@"', "sh", BIN / "valgrind", f"--tool={tool}",
                     *command, **keywords)
    else:
        result = valgrind(*command, tool=tool, **keywords)
    remove_maps(result.stdout.split())
    return result


def names(*script, **keywords):
    """What each `trace` in the script was called at its time."""
    return stub_names(publish(*script, **keywords))
