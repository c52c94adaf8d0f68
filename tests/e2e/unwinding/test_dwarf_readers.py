# SPDX-License-Identifier: GPL-2.0-or-later
"""Our readers of DWARF against LLVM's and binutils', on real compilers' output."""

import json
import os
import re
from pathlib import Path

import pytest

from harness import BUILD, ROOT, guest, need_program, not_emulated, run

pytestmark = not_emulated(reason="the readers run on the host, for both architectures")
SOURCE = "jitreg/debuginfo/dwarf/cfi.c"


def ours(path, addresses):
    """The position and the rule of each address, then each inlined call's name and position."""
    result = run(guest("channels/read_tables.c", BUILD / "libpure.a"), path,
                 input="".join(f"{address:x}\n" for address in addresses))
    return [line.split("\t") for line in result.stdout.splitlines()]


def their_rules(path):
    """{address: rule} for the first byte of each row, and the last of each FDE."""
    rules = {}
    listing = run("readelf", "-wNF", path).stdout
    # A few arm64 routines return through another register than x30.
    usual = "|".join(re.findall(r"^(\w+) .* CIE .* ra=(?:16|30)$", listing, re.MULTILINE))
    for block in listing.split("\n\n"):
        fde = re.search(rf" FDE cie=(?:{usual}) pc=\w+\.\.(\w+)\n(.+)\n((?s:.+))", block)
        if not fde:
            continue
        for row in re.sub(r" \(\w+\)", "", fde[3]).splitlines():
            cells = dict(zip(fde[2].split(), row.split()))
            cfa = re.sub("^(rbp|x29)", "fp", cells["CFA"].replace("rsp", "sp"))
            saved = [cells.get("rbp") or cells.get("x29", "u"), cells.get("ra", "u")]
            is_plain = cfa[:2] in ("sp", "fp") and all(cell[0] in "cu" for cell in saved)
            rules[int(cells["LOC"], 16)] = rule = " ".join([cfa, *saved]) if is_plain else None
        rules[int(fde[1], 16) - 1] = rule
    return {address: rule for address, rule in rules.items() if rule}


def compare_rules(path, least):
    theirs = their_rules(path)
    assert len(theirs) >= least
    assert [(hex(address), rule, theirs[address]) for address, (_, rule, *_)
            in zip(theirs, ours(path, theirs), strict=True) if rule != theirs[address]][:10] == []


@pytest.mark.parametrize("path", ["/lib/x86_64-linux-gnu/libc.so.6",
                                  "/usr/aarch64-linux-gnu/lib/libc.so.6"])
def test_every_unwind_row_of_a_c_library(path):
    if not os.path.exists(path):
        pytest.skip(f"there is no {path}")
    compare_rules(path, 10000)


@pytest.mark.parametrize("command", [
    "gcc -gdwarf-2",
    "gcc -gdwarf-5 -fno-asynchronous-unwind-tables -fno-omit-frame-pointer",
    "clang -gdwarf-3 -mcmodel=large",
    "clang -gdwarf-5 -gdwarf64",
    "clang -gdwarf-4 --target=aarch64-linux-gnu -fno-asynchronous-unwind-tables -fno-unwind-tables",
    "clang -gdwarf-5 --target=aarch64-linux-gnu",
])
def test_a_relocatable_object(command):
    compile_object(command)
    compare_rules("code.o", 8)
    compare_lines()
    compare_inlined_calls()


@pytest.mark.parametrize("flags", [
    "-gdwarf-4 --target=i386-linux-gnu",
    "-gdwarf-5 --target=i386-linux-gnu",
    "-gdwarf-5 --target=powerpc64le-linux-gnu",
])
def test_the_lines_of_a_machine_that_we_do_not_unwind(flags):
    compile_object(f"clang {flags} -fno-asynchronous-unwind-tables -fno-unwind-tables")
    run(need_program("llvm-objcopy-14"), "-R.debug_frame", "code.o")
    compare_lines()
    compare_inlined_calls()


def compile_object(command):
    compiler, *flags = command.split()
    run(need_program(compiler), *flags, "-O1", "-ffreestanding", "-I.", "-c", SOURCE, "-o",
        Path("code.o").resolve(), cwd=ROOT)


def text_range(path):
    sections = run("readelf", "-SW", path).stdout
    found = re.search(r"\] \.text +\w+ +(\w+) \w+ (\w+)", sections)
    start, size = int(found[1], 16), int(found[2], 16)
    return range(start, start + size)


def compare_inlined_calls(path="code.o", least=3):
    addresses = text_range(path)
    answers = run(need_program("llvm-symbolizer-14"), "--functions=short", "--output-style=JSON",
                  "-e", path, input="".join(f"{address:#x}\n" for address in addresses)).stdout

    def call(name, file, line):
        return name, (os.path.normpath(file), int(line)) if int(line) else None

    stacks = (json.loads(answer)["Symbol"] for answer in answers.splitlines())
    expected = [tuple(call(callee["FunctionName"], caller["FileName"], caller["Line"])
                      for callee, caller in zip(stack, stack[1:])) for stack in stacks]
    assert len(set(expected)) > least and max(map(len, expected)) > 1
    assert [tuple(call(name, *place.rsplit(":", 1)) for name, place in zip(row[2::2], row[3::2]))
            for row in ours(path, addresses)] == expected


@pytest.mark.full
@pytest.mark.parametrize("command", [
    "gcc -gdwarf-4", "gcc -gdwarf-5 -flto", "clang -gdwarf-4 -flto",
    "clang -gdwarf-5 -ffunction-sections"])
def test_the_inlined_calls_of_many_units(command):
    """With -flto, a call and its function lie in different units."""
    compiler, *flags = command.split()
    run(need_program(compiler), *flags, "-O2", "-fPIC", "-shared", "-nostdlib", "-Wl,-Bsymbolic",
        "-fno-semantic-interposition", f"-I{ROOT}", *ROOT.glob("jitreg/debuginfo/dwarf/*.c"),
        ROOT / "jitreg/base/cursor.c", "-o", "code.so")
    compare_inlined_calls("code.so", 100)


def compare_lines():
    size = len(text_range("code.o"))
    theirs = run(need_program("llvm-addr2line-14"), "-e", "code.o",
                 input="".join(f"{address:#x}\n" for address in range(size))).stdout

    def places(texts):
        found = (re.match(r"(.*):(\d+)", text).groups() for text in texts)
        return [(os.path.normpath(path), line) if line != "0" else None for path, line in found]

    expected = places(theirs.splitlines())
    assert len({place[0] for place in expected if place}) > 1 and len(set(expected)) > 50
    assert places(place for place, *_ in ours("code.o", range(size))) == expected
