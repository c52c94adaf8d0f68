# SPDX-License-Identifier: GPL-2.0-or-later
"""What is particular to the files of the real JavaScriptCore and .NET."""

import re
import struct
from pathlib import Path

import pytest

from harness import not_emulated, valgrind
from runtimes import documented_commands, documented_settings, prepare

pytestmark = [pytest.mark.full, not_emulated(reason="the runtimes are the host's")]


def rows_in_dump(path):
    """{address: line} for the first byte of each row that is not empty."""
    data, at, rows = path.read_bytes(), 40, {}
    while at < len(data):
        kind, size = struct.unpack_from("<2I", data, at)
        if kind == 2:
            packed = re.findall(rb"(.{12}).{4}[^\0]*\0", data[at + 32:at + size], re.DOTALL)
            rows.update(struct.unpack("<QI", row) for row in packed)
        at += size
    return rows


def test_javascriptcore_has_its_lines():
    options, command = documented_commands()["Bun"]
    # Bun writes no lines if the first of these comes last.
    settings = {"alwaysGeneratePCToCodeOriginMap": 1, "useSourceCodeDump": 1, "useJITDump": 1,
                "jitDumpDirectory": "."}
    valgrind(*options, "--callgrind-out-file=out", "--dump-instr=yes", "--compress-pos=no",
             *prepare(command), tool="callgrind", timeout=600,
             env={f"BUN_JSC_{name}": value for name, value in settings.items()})
    rows = rows_in_dump(*Path().glob("jit-*.dump"))
    costs = re.findall(r"^(0x\w+) (\d+) ", Path("out").read_text(), re.MULTILINE)
    found = {int(at, 16): int(line) for at, line in costs if int(at, 16) in rows}
    assert len(found) > 20 and len(set(found.values())) >= 4
    assert found == {at: rows[at] for at in found}


@pytest.mark.parametrize("label", ["JavaScriptCore", "Bun", ".NET, map"])
def test_the_closing_note_names_the_missing_setting(label):
    options, command = documented_commands()[label]
    name, value = next(iter(documented_settings(label).items()))
    result = valgrind(*options, *prepare(command), tool="none", timeout=600)
    assert f"Set {name}={value}." in result.stderr
