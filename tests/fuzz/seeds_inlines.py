# SPDX-License-Identifier: GPL-2.0-or-later
"""First inputs for fuzz_inlines.c."""

from pathlib import Path

from harness import GUESTS, run

SECTIONS = "info abbrev ranges rnglists addr str_offsets str line_str line".split()


def seeds():
    for command in ("gcc -gdwarf-2", "gcc -gdwarf-5 -flto", "clang -gdwarf-4 -gdwarf64",
                    "clang -gdwarf-5"):
        run(*command.split(), "-O2", "-nostdlib", "-static", "-Wl,-Ttext=0x1000,-eouter",
            GUESTS / "inlined.c", "-o", "seed")
        paths = {name: Path(f"section.{name}") for name in SECTIONS}
        for path in paths.values():
            path.write_bytes(b"")
        run("objcopy", *(f"--dump-section=.debug_{name}={path}" for name, path in paths.items()),
            "seed")
        yield b"".join(len(data).to_bytes(2, "little") + data
                       for data in map(Path.read_bytes, paths.values()))
