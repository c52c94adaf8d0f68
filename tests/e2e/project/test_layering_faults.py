# SPDX-License-Identifier: GPL-2.0-or-later
"""Each check of test_layering.py finds a fault that is planted in a tiny project."""

from pathlib import Path

import pytest

from harness import run
from layering import CHECKS, Tree

SOUND = {
    "docs/design.md": "| `jitreg/base/` | | none |\n"
                      "| `jitreg/core/` | | base, Valgrind |\n"
                      "| `jitreg/agents/` | | libraries |\n"
                      "| `jitreg/tool/` | | base, core, Valgrind |\n",
    "build/valgrind/include/pub_tool_libcprint.h": "void VG_(umsg)(); // not VG_(do_syscall)",
    "jitreg/base/map.h": "#include <stddef.h>",
    "jitreg/base/map.c": '#include "map_nodes.h"\nvoid map() { nodes(); }',
    "jitreg/base/map_nodes.h": '#include "jitreg/base/map.h"',
    "jitreg/base/map_nodes.c": "void nodes() { map(); }",
    "jitreg/core/pub_tool_jit.h": "void VG_(jit_name)();",
    "jitreg/core/names.h": "",
    "jitreg/core/names.c": "void vgPlain_jit_name() { map(); } void names() {}",
    "jitreg/core/files.c": "void files() { names(); }",
    "jitreg/core/start.c": "void start() { files(); }",
    "jitreg/tool/core_access.c": '#include "pub_core_syscall.h"\n#include "jitreg/core/names.h"\n'
                                 "void reach() { names(); vgPlain_do_syscall(); }",
    "jitreg/tool/main.c": '#include "pub_tool_jit.h"\n'
                          "void tool() { reach(); vgPlain_jit_name(); vgPlain_umsg(); }",
}


def faults_with(additions):
    for name in {**SOUND, **additions}:
        text = f"{SOUND.get(name, '')}\n{additions.get(name, '')}\n"
        for path in Path(name), Path("build", name):
            path.parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
        if name.endswith(".c"):
            run("gcc", "-std=gnu89", "-w", "-c", "-xc", "-", "-o", f"build/{name[:-1]}o",
                input=text.replace("#include", "//"))
    tree = Tree(Path.cwd(), Path("build").resolve())
    return {check: found for check in CHECKS if (found := getattr(tree, check)())}


def test_a_sound_project_has_none():
    assert faults_with({}) == {}


@pytest.mark.parametrize("check, name, text, cause", [
    ("cycles", "core/names.c", "void f() { start(); }",
     "files.c uses names of names.c; jitreg/core/names.c uses start of start.c; "
     "jitreg/core/start.c uses files of files.c"),
    ("cycles", "core/names.c", "extern int files; int *p = &files;", "names.c uses files"),
    ("uses_against_the_table", "base/map.c", "#include <stdio.h>", "map.c includes stdio.h"),
    ("uses_against_the_table", "base/text.c", "void f() { names(); }", "text.c uses names"),
    ("uses_against_the_table", "agents/a/a.c", "void f() { map(); }", "a.c uses map"),
    ("uses_against_the_table", "agents/a/a.c", '#include "pub_tool_basics.h"', "pub_tool_basics"),
    ("included_sources", "core/start.c", '#include "files.c"', "start.c includes files.c"),
    ("reaches_into_the_core", "tool/main.c", '#include "pub_core_syscall.h"', "pub_core_syscall"),
    ("reaches_into_the_core", "tool/main.c", '#include "../core/names.h"', "core/names.h"),
    ("reaches_into_the_core", "tool/main.c", "void f() { names(); }", "main.c uses names"),
    ("reaches_into_the_core", "tool/main.c", "void f() { vgPlain_do_syscall(); }", "do_syscall"),
])
def test_one_line(check, name, text, cause):
    (failed, (fault,)), = faults_with({f"jitreg/{name}": text}).items()
    assert failed == check and cause in fault


def test_a_cycle_of_headers_alone():
    assert list(faults_with({"jitreg/core/names.h": '#include "files.h"',
                             "jitreg/core/files.h": '#include "names.h"'})) == ["cycles"]


def test_a_part_that_others_include_is_a_module_of_its_own():
    assert list(faults_with({"jitreg/core/names.c": '#include "jitreg/base/map_nodes.h"'})) == [
        "cycles"]


def test_folders_that_use_each_other_though_no_modules_do():
    assert list(faults_with({"jitreg/core/host/a.c": "void a() { b(); }",
                             "jitreg/core/unwind/b.c": "void b() { c(); }",
                             "jitreg/core/host/c.c": "void c() {}"})) == ["cycles_of_folders"]


def test_a_patch_that_includes_a_source():
    assert faults_with({"patches/a.patch": '+#include "jitreg/core/names.c"'}) == {
        "included_sources": ["patches/a.patch includes jitreg/core/names.c"]}


def test_a_crowded_folder():
    assert faults_with({f"tests/e2e/test_{n}.py": "" for n in range(33)}) == {
        "crowded_folders": ["tests/e2e holds 33 files"]}


def test_a_source_that_was_not_compiled():
    faults_with({})
    Path("build/jitreg/core/start.o").unlink()
    with pytest.raises(FileNotFoundError, match="start.c has not been compiled"):
        Tree(Path.cwd(), Path("build").resolve()).cycles()
