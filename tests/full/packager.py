# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the patched Valgrind as a distribution does: by patches/apply and Valgrind's own commands.

One build has the defaults of amd64, and so both word sizes. The other is for ppc64le, which our
tool does not support. test_other_platforms.py then tries what they install.
"""

import os
from collections import Counter

from run import run_pytest

from .builds import BUILD, FULL, ROOT, VERSION, call, make

PLACE = FULL / "packager"
OPTIONS = {"x86": [], "ppc64le": ["--host=powerpc64le-linux-gnu", "--without-mpicc"]}


def kernel_headers():
    """Debian's gcc-multilib adds only this link, but conflicts with the cross compilers."""
    link = PLACE / "include/asm"
    link.parent.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():
        link.symlink_to("/usr/include/x86_64-linux-gnu/asm")
    return link.parent


def package(platform):
    tree = PLACE / f"{platform}-source"
    env = {**os.environ, "CPATH": str(kernel_headers())} if platform == "x86" else None
    call(ROOT / ".scripts/unpack-valgrind", tree, VERSION, "")
    call(ROOT / "patches/apply", tree)
    if not (tree / "Makefile").exists():
        call("./configure", "--quiet", f"--prefix={PLACE / platform}", *OPTIONS[platform],
             cwd=tree, env=env)
    make(tree, env=env)
    make(tree, "install", env=env)


def check():
    if os.uname().machine != "x86_64":
        print("skipped: these builds start from amd64")
        return Counter(skipped=1)
    PLACE.mkdir(parents=True, exist_ok=True)
    for platform in OPTIONS:
        package(platform)
    return run_pytest(BUILD, ["full/test_other_platforms.py"], {"JITREG_PACKAGES": str(PLACE)})
