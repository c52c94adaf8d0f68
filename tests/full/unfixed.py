# SPDX-License-Identifier: GPL-2.0-or-later
"""Shows that the tests of address reuse can fail: each must, once its fix is taken out again.

The edits are made in the Valgrind tree of a build of their own, and undone afterwards.
"""

import contextlib
from collections import Counter

from run import pytest_outcomes

from .builds import ROOT, build, call, make

TOOLS = "e2e/names/test_names_in_tools.py::test_"
REUSE = "e2e/names/test_address_reuse.py::test_"

# It needs none of the fixes. If it fails, the edits have broken more than they were meant to.
CONTROL = "e2e/names/test_registered_names.py::test_elf_symbols_win"

# A file, text in it, what replaces that text, and the tests that must then fail. The fixes of one
# round touch different tools, so they can share a build.
ROUNDS = [[
    ("coregrind/m_xtree.c", "if (VG_(jit_same_names)(left_ep, right_ep, &left_ips[i], 1))", "", []),
    ("coregrind/m_xtree.c", "&& VG_(jit_same_names)(a->ep, b->ep, &a->ips[depth], 1)", "",
     [TOOLS + "massif_trees"]),
    ("helgrind/libhb_core.c", "ref_rcec->epoch", "VG_(current_DiEpoch)()",
     [TOOLS + "the_earlier_side_of_a_race[helgrind]", TOOLS + "helgrinds_access_history"]),
    ("memcheck/mc_leakcheck.c", "VG_(jit_common_ExeContext)", "",
     [REUSE + "a_recompiled_function_leaks_into_one_record"]),
    ("callgrind/fn.c", "if (jit_obj)", "if (0)", [TOOLS + "callgrind"]),
], [
    ("coregrind/m_execontext.c", "VG_(jit_notify_new_ExeContext)(new_ec);", "",
     [REUSE + "freed_at_and_allocated_at", REUSE + "origins", TOOLS + "dhat",
      REUSE + "errors_are_one_for_each_name", TOOLS + "the_earlier_side_of_a_race[drd]",
      REUSE + "leaks_from_one_address_are_told_apart_by_name"]),
    ("jitreg/core/host/translations.c", "VG_(discard_translations)", "(void)",
     [TOOLS + "cachegrind", TOOLS + "callgrind"]),
    ("jitreg/core/start.c", "jr_changes_start();", "", [TOOLS + "the_tracer"]),
]]


@contextlib.contextmanager
def edited(path, old, new):
    text = path.read_bytes()
    if old.encode() not in text:
        raise ValueError(f"{path} no longer has: {old}")
    path.write_bytes(text.replace(old.encode(), new.encode()))
    try:
        yield
    finally:
        path.write_bytes(text)


def rebuild(directory):
    """Not with a plain make, which would bring our sources in the tree up to date."""
    call(ROOT / ".scripts/make-valgrind", "rebuild", "valgrind", cwd=directory)
    make(directory, "jitreg-tool")


def check():
    directory = build("unfixed")
    tests = {test for fixes in ROUNDS for *_, some in fixes for test in some}
    if set(pytest_outcomes(directory, sorted(tests))[1].values()) != {"passed"}:
        print("FAILED: these tests must first pass with their fixes")
        return Counter(failed=1)
    counts = Counter()
    for fixes in ROUNDS:
        with contextlib.ExitStack() as edits:
            for name, old, new, _ in fixes:
                edits.enter_context(edited(directory / "valgrind" / name, old, new))
            rebuild(directory)
            if pytest_outcomes(directory, [CONTROL], quiet=True)[0] != 0:
                print(f"FAILED: without these fixes, even {CONTROL} fails")
                return counts + Counter(failed=1)
            _, outcomes = pytest_outcomes(directory, [test for *_, some in fixes for test in some],
                                          quiet=True)
        for test, outcome in outcomes.items():
            print(f"{'fails' if outcome == 'failed' else 'FAILED to fail'} without its fix: {test}")
            counts["passed" if outcome == "failed" else "failed"] += 1
    return counts
