# SPDX-License-Identifier: GPL-2.0-or-later
"""The series as Valgrind's maintainers would get it: mails, applied to a plain tree one at a time.

After each mail the tree must build, and the tests that the mail brings must pass. Nothing but
Valgrind's own commands is used on that tree.
"""

import filecmp
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from .builds import BUILD, FULL, ROOT, VERSION, call, make

WORK = FULL / "series"
TREE, MAILS, LOG = WORK / "valgrind", WORK / "mails", WORK / "log"

AUTHOR = ["env", *(f"GIT_{role}_{field}" for role in ("AUTHOR", "COMMITTER")
                   for field in ("NAME=jitreg", "EMAIL=jitreg@example.invalid"))]

# A static library hides a missing function until a tool is linked, so there is always one.
CORE = ["include", "VEX", "coregrind", "none"]
TOOLS = ["memcheck", "cachegrind", "callgrind", "helgrind", "drd", "massif", "dhat", "lackey"]


def logged(step, *arguments, **options):
    with LOG.open("a") as log:
        step(*arguments, stdout=log, stderr=log, **options)


def git(*arguments):
    return subprocess.check_output([*AUTHOR, "git", *map(str, arguments)], cwd=TREE, text=True)


def prepare():
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    source = (BUILD / "valgrind/.jitreg/origin").read_text().partition("source=")[2].strip()
    call(ROOT / ".scripts/unpack-valgrind", TREE, VERSION, source)
    call(*AUTHOR, ROOT / "patches/export", TREE, MAILS)
    logged(call, "./autogen.sh", cwd=TREE)
    # In maintainer mode, make runs automake when a mail has changed a Makefile.am.
    logged(call, "./configure", "--enable-maintainer-mode", "--enable-only64bit", "--without-mpicc",
           cwd=TREE)
    git("init", "--quiet")
    git("add", "--force", ".")
    git("commit", "--quiet", "--no-gpg-sign", "--message", VERSION)


def setting(test, name):
    return " ".join(re.findall(rf"^{name}: *(.*)", (TREE / test).read_text(), re.MULTILINE))


def build(changed, tests):
    used = {Path(file).parts[0] for file in changed}
    used.update(*(re.findall(r"--tool=(\w+)", setting(test, "vgopts")) for test in tests))
    for directory in ".", *CORE, *(tool for tool in TOOLS if tool in used):
        logged(make, TREE / directory, "SUBDIRS=.")
    if "implicit declaration of function" in LOG.read_text(errors="replace"):
        raise RuntimeError("a function is called that nothing so far declares")


def runs_here(test):
    return "amd64" not in test or (TREE / "none/none-amd64-linux").exists()


def run_test(test):
    if not runs_here(test):
        print(f"  skipped, as it needs amd64: {test}")
        return "skipped"
    program = Path(setting(test, "prog")).stem
    logged(make, (TREE / test).parent, program)
    result = subprocess.run(["perl", "tests/vg_regtest", test], cwd=TREE, text=True, timeout=300,
                            stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode == 0 and "== 1 test, " in result.stdout:
        return "passed"
    print(f"FAILED: {TREE / test}\n{result.stdout}{result.stderr}")
    return "failed"


def installs_our_header():
    logged(make, TREE / "include", "install", f"DESTDIR={WORK}/root")
    return filecmp.cmp(WORK / "root/usr/local/include/valgrind/jitreg.h",
                       ROOT / "include/valgrind/jitreg.h", shallow=False)


def check():
    print(f"the output of the builds is in {LOG}", flush=True)
    prepare()
    counts, all_tests = Counter(), []
    for mail in sorted(MAILS.iterdir()):
        print(mail.name, flush=True)
        git("am", "--quiet", "--whitespace=nowarn", mail)
        changed = git("diff", "--name-only", "HEAD^", "HEAD").split()
        tests = [file for file in changed if file.endswith(".vgtest")]
        build(changed, tests)
        counts.update(["passed", *map(run_test, tests)])
        all_tests += tests
    print("the whole series", flush=True)
    build(TOOLS, [])
    counts.update(map(run_test, all_tests))
    counts["passed" if installs_our_header() else "failed"] += 1
    return counts
