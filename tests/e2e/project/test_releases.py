# SPDX-License-Identifier: GPL-2.0-or-later
"""Programs and traces from earlier releases keep working."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from harness import BIN, CACHE, MACHINE, ROOT, guest, jitreg, locked, not_emulated, run, valgrind

RELEASES = ROOT / "tests" / "releases"
FIRST_COMMIT = "34f20be"
CORE_MACROS, TOOL_MACROS = {"1": 5, "2": 7}, 6


def each(pattern):
    paths = sorted(RELEASES.glob(pattern))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=[str(p.relative_to(RELEASES)) for p in paths])


@each("*/*.trace")
def test_trace_opens_whole(path):
    info = jitreg("info", path)
    assert "Complete:     yes" in info.stdout and info.stderr == ""


@each("*/*.json")
def test_report_keeps_its_fields(path):
    then = json.loads(path.read_text())
    now = json.loads(jitreg("report", "--format=json", path.with_suffix(".trace")).stdout)
    for old, new in zip(then.pop("functions"), now["functions"], strict=True):
        assert old.items() <= new.items()
    assert then.items() <= now.items()


@each("*/*.dump")
def test_dump_keeps_its_lines(path):
    assert jitreg("dump", path.with_suffix(".trace")).stdout == path.read_text()


@each("*/*.annotated")
def test_annotate_keeps_its_fields(path):
    [then] = json.loads(path.read_text())["functions"]
    [now] = json.loads(jitreg("annotate", "--format=json", f"--function={then['name']}",
                              path.with_suffix(".trace")).stdout)["functions"]
    for old, new in zip(then.pop("instructions"), now["instructions"], strict=True):
        del old["text"]  # Capstone's wording
        assert old.items() <= new.items()
    assert then.items() <= now.items()


def format_of(trace):
    return int.from_bytes(trace.read_bytes()[8:10], "little")


def test_every_mode_has_a_sample_of_the_format_that_is_written():
    modes = re.search(r"--mode=([a-z|]+)", valgrind("--help", tool="jitreg").stdout)[1].split("|")
    valgrind("--jitreg-out-file=trace", guest(RELEASES / "1/client.c"), tool="jitreg")
    version = format_of(Path("trace"))
    for mode in modes:
        sample = RELEASES / str(version) / f"{mode}.trace"
        assert format_of(sample) == version
        assert re.search(rf"Mode: +{mode}\b", jitreg("info", sample).stdout)


def client_built_then(release):
    run(*os.environ.get("CC", "gcc").split(), release / f"client_{MACHINE}.s", "-o", "client")
    return "./client"


@each("*/client.c")
@pytest.mark.parametrize("header", ["then", "now"])
def test_client(path, header):
    program = client_built_then(path.parent) if header == "then" else guest(path)
    core = CORE_MACROS[path.parent.name]
    assert run(program).stdout == "0" * (core + TOOL_MACROS)
    result = valgrind(program, tool="none")
    assert result.stdout == "1" * core + "0" * TOOL_MACROS
    assert "generated (script:7)" in result.stderr
    result = valgrind("--jitreg-out-file=trace", program, tool="jitreg")
    assert result.stdout == "1" * (core + TOOL_MACROS) and "logical (logical)" in result.stderr
    dump = jitreg("dump", "trace").stdout
    assert all(f"\t{name}\n" in dump for name in ("generated", "logical", "mark"))


def command_lines(path):
    """Gives the exit status, the program and the arguments of each."""
    lines = [shlex.split(line, comments=True) for line in path.read_text().splitlines()]
    return [(int(status), *rest) for status, *rest in filter(None, lines)]


@each("*/commands")
@not_emulated(reason="the reader starts Valgrind without the emulator")
def test_command_lines(path):
    client_built_then(path.parent)
    Path("client.map").write_text("10000 20 mapped\n")
    for trace in path.parent.glob("*.trace"):
        shutil.copy(trace, ".")
    for status, program, *arguments in command_lines(path):
        run(BIN / program, *arguments, status=status)


@pytest.fixture
def first_reader():
    if run("git", "-C", ROOT, "cat-file", "-e", FIRST_COMMIT, status=None).returncode:
        pytest.skip(f"this source lacks the history back to {FIRST_COMMIT}")
    source = CACHE / FIRST_COMMIT
    with locked(source):
        if not (source / "bin/jitreg").exists():
            run("git", "-C", ROOT, "archive", "-o", source / "source.tar", FIRST_COMMIT)
            for command in ("tar -xf source.tar", "autoreconf -i", "./configure CFLAGS=-O0",
                            "make bin/jitreg"):
                run(*command.split(), cwd=source, timeout=600)
    return source / "bin/jitreg"


@pytest.mark.full
def test_the_first_reader_refuses_format_2(first_reader):
    for trace in sorted(RELEASES.glob("2/*.trace")):
        result = run(first_reader, "report", trace, status=1)
        assert not result.stdout
        assert re.search(r"comes from a newer jitreg \(format 2\b.* upgrade it", result.stderr)


@pytest.mark.full
def test_output_for_programs_is_that_of_the_first_reader(first_reader):
    """A row may have gained columns. --by=line is left out: it put callers on their first lines."""
    chosen = [arguments for _, _, *arguments in command_lines(RELEASES / "1/commands")
              if {"dump", "--format=csv", "--format=folded"} & set(arguments)
              and "--by=line" not in arguments]
    assert len(chosen) > 5
    for arguments in chosen:
        then, now = (run(reader, *arguments, cwd=RELEASES / "1").stdout.splitlines()
                     for reader in (first_reader, BIN / "jitreg"))
        assert then
        for old, new in zip(then, now, strict=True):
            assert f"{new},".startswith(f"{old},"), arguments
