# SPDX-License-Identifier: GPL-2.0-or-later
"""--track-emitters=yes on a guest whose emitters are known, and what the reader makes of them."""

import functools
import json
import re
import tempfile
from pathlib import Path

import pytest

from annotated import annotate, functions, kernel
from harness import MACHINE, guest, jitreg, run, valgrind

TRACK = "--mode=code", "--track-emitters=yes", "--read-inline-info=no"
COPIES = "by_memcpy by_bytes by_bytes_backwards by_words by_blocks by_string down up".split()
OTHERS = "realloc mremap second_view later_view system_v thread".split()


def subject(level: str) -> Path:
    return guest("annotate/emitters.c", *level.split(), "-fno-optimize-sibling-calls")


@functools.lru_cache(maxsize=None)
def _recording(level: str, options: tuple) -> bytes:
    with tempfile.TemporaryDirectory() as directory:
        printed = valgrind(*TRACK, *options, "--sanity-level=2", "--jitreg-out-file=code",
                           subject(level), tool="jitreg", cwd=directory).stdout
        assert printed == run(subject(level)).stdout
        return Path(directory, "code").read_bytes()


def record(level: str = "-O0", *options: str) -> None:
    Path("jitreg.out.1").write_bytes(_recording(level, options))


def rows_of(name: str, *options: str) -> list:
    [version] = functions("-F", name, *options)
    return version["instructions"]


def expected(additions: int) -> list:
    middle = ["emit_add" if i % 3 else "emit_increment" for i in range(additions)]
    return [["put", name, "compile"] for name in ["emit_constant", *middle, "emit_return"]]


def assert_followed() -> None:
    found = [version for version in functions("--jit-only", "-n", 1000)
             if version["name"].split()[0] in COPIES + OTHERS]
    assert len(found) == 8 * len(COPIES) + len(OTHERS)
    for version in found:
        rows = version["instructions"]
        assert ([row["emitter"][:3] for row in rows] == expected(int(version["name"].split()[1]))
                and not any(row["other_emitters"] for row in rows)), version["name"]


@pytest.mark.parametrize("level", ["-O0", "-O2", pytest.param("-O3", marks=pytest.mark.full),
                                   pytest.param("-Os", marks=pytest.mark.full)])
def test_emitters_follow_copies_and_mappings(level: str) -> None:
    record(level)
    assert_followed()


@pytest.mark.full
@pytest.mark.skipif(" avx2" not in Path("/proc/cpuinfo").read_text() or MACHINE != "x86_64",
                    reason="it needs AVX2")
def test_emitters_follow_wide_vectors() -> None:
    record("-O3 -mavx2")
    assert_followed()


def test_a_stack_is_whole_and_ends_at_main() -> None:
    record()
    assert rows_of("mremap 30")[0]["emitter"] == [
        "put", "emit_constant", "compile", "move_memory", "main"]
    assert rows_of("thread 5")[0]["emitter"][3] == "in_thread"


def test_writers_that_were_not_seen_are_unknown() -> None:
    record()
    versions = functions("-F", "unknown_*")
    assert len(versions) == 4
    for version in versions:
        assert [row["emitter"] for row in version["instructions"]] == [["<unknown>"]] * 7


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name, patcher", [("patched 2", "patch"),
                                           ("atomic 2", "patch_atomically")])
def test_a_patch_is_a_second_emitter(level: str, name: str, patcher: str) -> None:
    record(level)
    first, *rest = rows_of(name)
    assert [row["emitter"][:3] for row in (first, *rest)] == expected(2)
    assert [(other["offset"], other["emitter"][0]) for other in first["other_emitters"]] == [
        (1, patcher), (2, "put")]
    assert not any(row["other_emitters"] for row in rest)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_whoever_places_a_field_or_a_template_is_its_emitter(level: str) -> None:
    record(level)
    rows = rows_of("field 1")
    assert [row["emitter"] for row in rows] == (
        [["emit_field", "main"]] + [["by_memcpy", "emit_template", "main"]] * 2)
    assert not any(row["other_emitters"] for row in rows)


def test_the_same_code_from_another_emitter_is_counted_apart() -> None:
    record()
    assert [(version["instructions"][1]["emitter"][1], version["self"])
            for version in functions("-F", "again 1")] == [("emit_increment", 3), ("emit_add", 3)]


def test_ordinary_code_has_no_emitter() -> None:
    record()
    assert {row["emitter"] for row in rows_of("compile")} == {None}


def test_counts_are_those_of_a_run_without_tracking() -> None:
    def counts() -> dict:
        listed = functions("-F", "by_*", "-F", "emit_*", "-F", "put", "-F", "main", "-F", "up *")
        return {version["name"]: (version["calls"], [(row["count"], row["taken"])
                                                     for row in version["instructions"]])
                for version in listed}
    record("-O2")
    tracked = counts()
    record("-O2", "--track-emitters=no")
    assert tracked == counts() and len(tracked) > 60


def by_emitter(*options: object) -> dict:
    report = json.loads(jitreg("report", "--by=emitter", "--format=json", *options).stdout)
    assert sum(row["self"] for row in report["emitters"]) == report["total"]
    return {row["name"]: row["self"] for row in report["emitters"]}


def test_the_report_groups_to_any_depth() -> None:
    record()
    assert by_emitter("-F", "mremap 30") == {
        "put < emit_add < compile": 20, "put < emit_increment < compile": 10,
        "put < emit_constant < compile": 1, "put < emit_return < compile": 1}
    assert by_emitter("-F", "mremap 30", "-F", "unknown_file 5", "--emitter-depth=1") == {
        "put": 32, "<unknown>": 7}
    assert by_emitter("-F", "mremap 30", "--emitter-skip=put", "--emitter-skip=emit_*",
                      "--emitter-depth=9") == {"compile < move_memory < main": 32}
    whole = by_emitter()
    assert sum(whole.values()) - whole["<not generated>"] == sum(by_emitter("--jit-only").values())
    assert by_emitter("jitreg.out.1", "jitreg.out.1") == {key: 2 * whole[key] for key in whole}


def test_a_narrow_listing_keeps_the_outer_frames() -> None:
    record()
    text = annotate("-F", "patched 2", "--no-fold")
    assert re.search(r" by put < emit_constant < compile\n +byte 1 by patch\n", text)
    text = annotate("-F", "patched 2", "--no-fold", "--emitter-depth=5", env={"COLUMNS": 70})
    assert " by .. < compile < change < main\n" in text


def test_misuse_is_refused() -> None:
    refused = valgrind("--track-emitters=yes", "true", tool="jitreg", status=1).stderr
    assert "--track-emitters=yes does not fit --mode=trace" in refused
    kernel()
    assert "--track-emitters=yes" in jitreg("report", "--by=emitter", status=1).stderr
    assert "need --by=emitter" in jitreg("report", "--emitter-depth=2", status=2).stderr


@pytest.mark.full
@pytest.mark.parametrize("option", ["--toggle-collect=run", "--start-at=run"])
def test_emitters_are_tracked_while_nothing_is_counted(option: str) -> None:
    record("-O0", option)
    assert_followed()


@pytest.mark.full
def test_a_translation_cache_changes_nothing(tmp_path: Path) -> None:
    cache = f"--translation-cache={tmp_path}/cache"
    valgrind(cache, subject("-O0"), tool="jitreg")
    for quiet in (), ("-q",):
        record("-O0", cache, *quiet)
        assert_followed()
