# SPDX-License-Identifier: GPL-2.0-or-later
"""Cross-builds for arm64, and runs the end-to-end tests under qemu-user.

The reader is the host's, so every trace is read on another architecture than it was written on.
"""

import os
from collections import Counter

from run import run_pytest

from .builds import BUILD, FULL, INDEPENDENT_OF_VALGRIND, ROOT, build, call

TRIPLE = "aarch64-linux-gnu"

# What the tests run or link to. Memcheck needs the symbols of ld.so.
PACKAGES = "libc6-dev libc6-dbg libstdc++6 coreutils dash sqlite3 libtcc-dev tcc".split()


def lay_out(cross):
    """Gives a directory that looks like the cross build, with programs that this machine runs."""
    view = FULL / "arm64-emulated"
    (view / "bin").mkdir(parents=True, exist_ok=True)
    links = {"bin/valgrind": ROOT / "tests/full/emulated-valgrind",
             **{f"bin/{path.name}": path for path in (BUILD / "bin").iterdir()
                if path.name != "valgrind"},
             **{name: cross / name for name in ("include", "jitreg-tool", "lib", "libexec",
                                                "minijit", "valgrind")},
             **{path.name: path for path in cross.glob("*.cmake")}}
    for name, target in links.items():
        (view / name).unlink(missing_ok=True)
        (view / name).symlink_to(target)
    return view


def check():
    if os.uname().machine == "aarch64":
        print("skipped: this machine is arm64, so the other stages cover it")
        return Counter(skipped=1)
    sysroot = FULL / "arm64-root"
    call(ROOT / ".scripts/make-sysroot", sysroot, "arm64", *PACKAGES)
    # Reading libc's DWARF would be most of the time of every test. The symbols stay.
    call(f"{TRIPLE}-strip", "--strip-debug", *sysroot.glob("usr/lib/debug/.build-id/*/*.debug"))
    cross = build("arm64", f"--host={TRIPLE}", "--disable-reader", f"CC={TRIPLE}-gcc-12")
    options = [*INDEPENDENT_OF_VALGRIND, "--ignore=e2e/building/test_build_products.py"]
    return run_pytest(lay_out(cross), options, {
        "QEMU_LD_PREFIX": str(sysroot), "QEMU_CPU": "cortex-a57", "STRIP": f"{TRIPLE}-strip",
        "OBJCOPY": f"{TRIPLE}-objcopy",
        "CC": f"{TRIPLE}-gcc-12 --sysroot={sysroot}",
        "CXX": f"{TRIPLE}-g++-12 --sysroot={sysroot}"})
