# SPDX-License-Identifier: GPL-2.0-or-later
"""The ways in which a stranger gets jitreg: a tarball, a clone, a package, or only the header."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from harness import BUILD, GUESTS, ROOT, locked, need_program, run, valgrind_version

SYSTEM_VALGRIND = Path("/usr/bin/valgrind")
NOBODY = 65534
JOBS = f"-j{os.cpu_count()}"


def build(*command, env=(), **options):
    """Shares check-full's ccache with the builds in other directories."""
    return run(*command, timeout=3600, env={"CCACHE_NOHASHDIR": 1, **dict(env)}, **options)


def valgrind_tarball():
    version = ".".join(map(str, valgrind_version()))
    return Path(run(ROOT / ".scripts/fetch-valgrind", version, "", timeout=600).stdout.strip())


@pytest.mark.skipif(not SYSTEM_VALGRIND.exists(), reason="the system has no Valgrind of its own")
@pytest.mark.parametrize("headers", [BUILD / "include", ROOT / "include"],
                         ids=["our valgrind.h", "the system's valgrind.h"])
def test_an_annotated_program_runs_under_the_systems_valgrind(headers):
    run("gcc", f"-I{headers}", GUESTS / "all_macros.c", "-o", "program")
    natively = run("./program", "all")
    watched = run(SYSTEM_VALGRIND, "-q", "--error-exitcode=9", "./program", "all")
    assert natively.stdout == watched.stdout == "0\n"


class User:
    """An ordinary user with an empty home: nobody if we are root, and otherwise ourselves."""

    def __init__(self, home):
        self.home = home
        self.identity = {}
        if os.geteuid() == 0:
            self.identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}

    def take_over_home(self):
        if self.identity:
            run("chown", "-R", f"{NOBODY}:{NOBODY}", self.home)

    def run(self, *command, cwd=".", env=()):
        path = [part for part in os.get_exec_path() if part.startswith(("/usr/", "/bin"))]
        return build(*command, cwd=self.home / cwd, **self.identity, env={
            "HOME": self.home, "XDG_CACHE_HOME": "", "PATH": ":".join(path), "CCACHE_READONLY": 1,
            "CCACHE_NOSTATS": 1, "CCACHE_TEMPDIR": self.home / "ccache", **dict(env)})


@pytest.fixture
def user():
    with tempfile.TemporaryDirectory() as home:
        yield User(Path(home))


@pytest.fixture
def release(tmp_path_factory):
    """The tarball of `./bootstrap dist`, made in a copy so that no other test meets it.

    That takes a build of Valgrind, so all the workers of a run share it.
    """
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "release"
    with locked(shared):
        if not (shared / "release.tar.gz").exists():
            shutil.copytree(ROOT, shared / "copy", dirs_exist_ok=True,
                            ignore=shutil.ignore_patterns("build", "build-*", ".git"))
            made = build(shared / "copy/bootstrap", "dist").stdout.splitlines()[-1]
            shutil.copy(made, shared / "release.tar.gz")  # distcheck makes its own anew
    return shared / "release.tar.gz"


def install_and_use(user):
    """Installs from ~/source, deletes that, and then builds, checks and traces a small JIT."""
    prefix = user.home / "prefix"
    shutil.copy(valgrind_tarball(), user.home / "valgrind.tar.bz2")
    for name in "names.c", "stub.h":
        shutil.copy(GUESTS / name, user.home)
    user.take_over_home()
    user.run("./bootstrap", "install", f"--prefix={prefix}",
             "--with-valgrind-source=../valgrind.tar.bz2", cwd="source")
    shutil.rmtree(user.home / "source")

    flags = user.run(need_program("pkg-config"), "--cflags", "jitreg",
                     env={"PKG_CONFIG_PATH": prefix / "share/pkgconfig"}).stdout.split()
    user.run("gcc", "-g", *flags, "names.c", "-o", "jit")
    jit = "./jit register hot 0 32 overrun 0 overrun 0".split()
    assert "hot (in [jit])" in user.run(prefix / "bin/valgrind", *jit).stderr
    user.run(prefix / "bin/jitreg", "record", "--", *jit)
    report = json.loads(user.run(prefix / "bin/jitreg", "report", "--format=json").stdout)
    assert {row["name"]: row["calls"] for row in report["functions"] if row["jit"]} == {"hot": 2}


@pytest.mark.full
def test_distcheck(release):
    """Its `make check` runs the unit tests and the demo's; the others are run often enough."""
    build("make", JOBS, "-C", release.parent / "copy/build", "distcheck",
          f"DISTCHECK_CONFIGURE_FLAGS=--with-valgrind-source={valgrind_tarball()}",
          env={"PYTEST_ADDOPTS": "-k test_demo"})


@pytest.mark.full
def test_the_tarball_installs(user, release):
    (user.home / "source").mkdir()
    run("tar", "-xf", release, "--strip-components=1", "-C", user.home / "source")
    install_and_use(user)


@pytest.mark.full
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this source is not a git clone")
def test_a_clone_installs(user):
    run(need_program("git"), "clone", "-q", ROOT.as_uri(), user.home / "source")
    install_and_use(user)


@pytest.mark.full
def test_a_packager_patches_valgrind_with_one_command():
    Path("tree").mkdir()
    run("tar", "-xf", valgrind_tarball(), "--strip-components=1", "-C", "tree")
    run(ROOT / "patches/apply", "tree")
    prefix = Path("prefix").resolve()
    build("./configure", "--enable-only64bit", f"--prefix={prefix}", cwd="tree")
    build("make", JOBS, cwd="tree")
    build("make", "install", cwd="tree")
    shutil.rmtree("tree")
    run("gcc", "-g", f"-I{prefix}/include", f"-I{ROOT}/include", GUESTS / "names.c", "-o", "jit")
    result = run(prefix / "bin/valgrind", *"./jit register hot 0 32 overrun 0".split())
    assert "hot (in [jit])" in result.stderr
