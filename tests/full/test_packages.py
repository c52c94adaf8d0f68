# SPDX-License-Identifier: GPL-2.0-or-later
"""The Debian and conda packages build, install beside another Valgrind, work, and go again."""

import json
import os
import platform
import re
import shutil
import tempfile
from pathlib import Path

import pytest

import authors
from authors import NAMED_FRAME, VERSION
from harness import ROOT, need_program, run, valgrind_version

VALGRIND = ".".join(map(str, valgrind_version()))
LONGEST_CONDA_PREFIX = 255
SCRIPT = """
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
console.log(fib(20));
"""


@pytest.fixture(autouse=True)
def empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def slowly(*command, **options):
    return run(*command, timeout=3600, **options)


def build(kind):
    """The package is made from the same Valgrind as the build under test."""
    identity = run("git", "-C", ROOT, "config", "user.email", status=None).stdout
    env = {} if identity or "DEBEMAIL" in os.environ else {
        "DEBFULLNAME": "The tests of jitreg", "DEBEMAIL": "tests@example.org"}
    made = slowly(ROOT / "bootstrap", kind, f"--with-valgrind-version={VALGRIND}", env=env)
    return Path(made.stdout.splitlines()[-1])


def files_in(top, *left_out):
    return {str(path.relative_to(top)) for entry in top.iterdir() if entry.name not in left_out
            for path in (entry, *(() if entry.is_symlink() else entry.rglob("*")))}


def check_layout(files, zsh_directory):
    """`files` are named from the directory above bin/."""
    assert [name for name in files if "jitreg" not in name] == []
    names = {name.removesuffix(".gz").removesuffix(".bash") for name in files}
    assert names >= {
        "lib/jitreg/libexec/jitreg/hotspot.so", "lib/jitreg/libexec/jitreg/pcre2.so",
        "include/valgrind/jitreg.h", "include/jitreg-client.h", "share/doc/jitreg/docs/agents.md",
        "share/bash-completion/completions/jitreg", f"share/zsh/{zsh_directory}/_jitreg",
        *(f"share/man/man1/{page}.1" for page in (
            "jitreg", "valgrind-jitreg", "jitreg-valgrind", "jitreg-vgdb"))}


def check_main_job(shell, private):
    """`shell` runs a command where the package, Node and a stock Valgrind are on the PATH."""
    shell("cat >fib.js", input=SCRIPT)
    result = shell("jitreg record -- node fib.js")
    assert result.stdout == "6765\n" and "missing" not in result.stderr
    report = json.loads(shell("jitreg report --format=json").stdout)
    assert sum(row["calls"] for row in report["functions"]
               if row["jit"] and re.search(r"\bfib .*fib\.js", row["name"])) >= 21891
    result = shell("jitreg run --error-exitcode=9 -- node fib.js")
    assert result.stdout == "6765\n" and f"{private}/libexec/valgrind/node.supp" in result.stderr
    check_commands(shell, private)


def check_commands(shell, private):
    assert VERSION in shell("jitreg --version").stdout
    assert "--jit=" not in shell("valgrind --help").stdout
    assert "--jit=" in shell("jitreg-valgrind --help").stdout
    assert f"{private}/libexec/valgrind" in shell("jitreg-vgdb --help").stderr
    assert f"{private}/libexec/valgrind/dh_view.html\n" in shell(
        "jitreg run --tool=dhat --dhat-out-file=/dev/null -- sh -c 'exec true'").stderr
    shell("echo abc | jitreg record -o grep.trace -- grep -P 'a.+c'")
    assert "pcre2:a.+c" in shell("jitreg report --format=json grep.trace").stdout


@pytest.fixture(scope="module")
def deb():
    need_program("dpkg-buildpackage")
    return build("deb")


def test_the_debian_package_is_well_formed(deb):
    fields = run("dpkg-deb", "--field", deb).stdout
    assert f"Version: {VERSION}\n" in fields and f"Valgrind {VALGRIND} " in fields
    listed = run("dpkg-deb", "--contents", deb).stdout
    check_layout(re.findall(r"^[^d].*? \./(?:usr/)?(\S+)", listed, re.M), "vendor-completions")
    shown = slowly(need_program("lintian"), "--allow-root", "--fail-on=error,warning", deb).stdout
    assert shown == ""


@pytest.fixture
def bare_root():
    if os.geteuid() != 0:
        pytest.skip("debootstrap and chroot need root")
    mirror = run("sh", "-c", ". .scripts/common.sh && debian_mirror", cwd=ROOT,
                 env={"root": ROOT}).stdout.strip()
    if not mirror:
        pytest.skip("apt knows no Debian mirror")
    root = Path("root").resolve()
    slowly(need_program("debootstrap"), "--variant=minbase",
           platform.freedesktop_os_release()["VERSION_CODENAME"], root, mirror)
    shutil.copy("/etc/hosts", root / "etc")
    yield root
    shutil.rmtree(root)


def test_the_debian_package_in_a_bare_root(deb, bare_root):
    def shell(command, **options):
        """The mount ends with its namespace."""
        return slowly("unshare", "--mount", "--pid", "--fork", "--kill-child", "chroot", bare_root,
                      "env", "-i", "PATH=/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive",
                      "sh", "-ec", f"mount -t proc proc /proc; cd /root; {command}", **options)

    install = "apt-get -qq --no-install-recommends install"
    shutil.copy(deb, bare_root / "root/package.deb")

    # With nothing but its dependencies.
    shell(f"apt-get -qq update; {install} ./package.deb")
    assert shell("jitreg run -q -- true").stderr == ""
    shell("dpkg --purge jitreg")

    shell(f"{install} nodejs valgrind")
    before = files_in(bare_root, "root")
    shell("dpkg --install package.deb")
    check_main_job(shell, "/usr/lib/jitreg")

    [libdir] = (path.parent for path in bare_root.glob("usr/lib/*/cmake/jitreg"))
    for program in (*authors.with_cmake(bare_root / "usr"),
                    *authors.with_pkg_config(bare_root / "usr", libdir.parent, bare_root)):
        shutil.copy(program, bare_root / "root/jit")
        assert NAMED_FRAME in shell("jitreg run -q -- ./jit").stderr, program

    shell("dpkg --purge jitreg")
    assert files_in(bare_root, "root") == before
    assert [name for name in before if "jitreg" in name] == []
    assert shell("dpkg --verify valgrind; valgrind -q true").stdout == ""


@pytest.fixture(scope="module")
def channel():
    need_program("micromamba")
    return build("conda").with_name("conda") / "channel"


@pytest.fixture
def short_prefix():
    with tempfile.TemporaryDirectory(prefix="") as directory:
        yield Path(directory, "e").resolve()


def micromamba(action, prefix, *arguments):
    slowly("micromamba", action, "--yes", "--quiet", "--prefix", prefix, *arguments)


def conda_install(action, prefix, channel, *packages):
    micromamba(action, prefix, "--override-channels", f"--channel={channel.as_uri()}",
               "--channel=conda-forge", *packages)


def shell_in(prefix, *others):
    path = ":".join([*(f"{other}/bin" for other in others), "/usr/bin", "/bin"])
    return lambda command, **options: slowly(shutil.which("micromamba"), "run", "--prefix", prefix,
                                             "sh", "-ec", command, env={"PATH": path}, **options)


def test_the_conda_package_in_fresh_environments(channel, short_prefix):
    conda_install("create", short_prefix, channel, "nodejs", "valgrind")
    conda_install("install", short_prefix, channel, "--only-deps", "jitreg")
    before = files_in(short_prefix)
    conda_install("install", short_prefix, channel, f"jitreg=={VERSION}")
    [record] = short_prefix.glob("conda-meta/jitreg-*.json")
    check_layout(json.loads(record.read_text())["files"], "site-functions")
    check_main_job(shell_in(short_prefix), short_prefix / "lib/jitreg")

    # With nothing but its dependencies, and as deep as conda allows.
    long_prefix = Path(f"{short_prefix.parent}/".ljust(LONGEST_CONDA_PREFIX, "x"))
    conda_install("create", long_prefix, channel, "jitreg")
    check_main_job(shell_in(long_prefix, short_prefix), long_prefix / "lib/jitreg")

    for program in (*authors.with_cmake(short_prefix),
                    *authors.with_pkg_config(short_prefix, short_prefix / "lib")):
        assert NAMED_FRAME in shell_in(short_prefix)(f"jitreg run -q -- {program}").stderr, program

    micromamba("remove", short_prefix, "--no-prune-deps", "jitreg")
    assert files_in(short_prefix) == before
    assert shell_in(short_prefix)("valgrind -q true").stderr == ""


def test_a_conda_prefix_with_a_space_is_refused(channel):
    prefix = Path("two words").resolve()
    conda_install("create", prefix, channel, "jitreg")
    assert "a space or a colon" in run(prefix / "bin/jitreg", "run", "true", status=1).stderr
