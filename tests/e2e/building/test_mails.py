# SPDX-License-Identifier: GPL-2.0-or-later
"""patches/export, tried on a tiny stand-in release. The stage "series" tries the real one."""

import shutil
from pathlib import Path

import pytest

from harness import ROOT, run

AUTHOR = {f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER")
          for field, value in (("NAME", "jitreg"), ("EMAIL", "jitreg@example.invalid"))}

FILES = {
    "plain/configure": "PACKAGE_VERSION='9.0.0'\n",
    "plain/coregrind/m_main.c": "main\n",
    "plain/coregrind/Makefile.am": "all\n",
    "project/patches/valgrind-versions": "9.0.0 sum suite\n",
    "project/patches/series": "# A group.\n10-list.patch\n11-part.patch\n",
    "project/patches/10-list.patch": "Compile our code.\n\nFor a reason.\n\n"
    "--- a/coregrind/Makefile.am\n+++ b/coregrind/Makefile.am\n@@ -1 +1,2 @@\n all\n"
    "+include $(top_srcdir)/jitreg/core/sources.am\n",
    "project/patches/11-part.patch": "Add a part.\n\n"
    "--- a/coregrind/pub_core_jit_parts.h\n+++ b/coregrind/pub_core_jit_parts.h\n@@ -0,0 +1 @@\n"
    "+#define JIT_WITH_PART 1\n",
    "project/jitreg/core/sources.am": "core_sources = %D%/start.c\n",
    "project/jitreg/core/start.c": '#include "jitreg/core/start.h"\n'
    '#ifdef JIT_WITH_PART\n#include "jitreg/core/part.h"\n#endif\n',
    **{f"project/jitreg/core/{name}.h": f"{name}\n" for name in ("start", "part", "unused")},
}


@pytest.fixture(autouse=True)
def project(empty_directory):
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    Path("project/.scripts").mkdir()
    shutil.copy(ROOT / ".scripts/common.sh", "project/.scripts")
    shutil.copy(ROOT / "patches/export", "project/patches")


def export(status=0):
    return run("project/patches/export", "plain", "mails", env=AUTHOR, status=status).stderr


def git(*arguments):
    return run("git", "-C", "plain", *arguments, env=AUTHOR).stdout


def test_each_file_comes_with_the_first_mail_that_needs_it():
    export()
    git("init")
    git("add", ".")
    git("commit", "--no-gpg-sign", "--message", "Release")
    git("am", *sorted(Path("mails").resolve().iterdir()))
    assert git("log", "-2", "--reverse", "--format=%s: %b", "--name-only").split() == """
        Compile our code: For a reason.
            coregrind/Makefile.am jitreg/core/sources.am jitreg/core/start.c jitreg/core/start.h
        Add a part:
            coregrind/pub_core_jit_parts.h jitreg/core/part.h""".split()


def test_old_mails_are_not_mixed_with_new_ones():
    export()
    assert "mails is not empty" in export(status=1)


def test_a_patch_that_fails_is_named():
    Path("plain/coregrind/Makefile.am").unlink()
    assert "patches/10-list.patch does not apply" in export(status=1)
    assert not Path("mails").exists()
