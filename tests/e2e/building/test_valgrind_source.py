# SPDX-License-Identifier: GPL-2.0-or-later
"""Getting and patching Valgrind, tried on tiny stand-in releases in a copy of the scripts."""

import hashlib
import shutil
import tarfile
from pathlib import Path

import pytest

from harness import ROOT, run

STOCK = "".join(f"line {n}\n" for n in range(1, 31))
MAIN, OTHER = Path("tree/coregrind/m_main.c"), Path("tree/coregrind/other.c")
PATCHES = Path("project/patches")


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def edit(path, old, new):
    assert old in Path(path).read_text()
    write(path, Path(path).read_text().replace(old, new))


def release(version):
    """Puts a release on the download site, and returns its line for valgrind-versions."""
    name = f"valgrind-{version}"
    write(f"{name}/configure", f"PACKAGE_VERSION='{version}'\n")
    write(f"{name}/coregrind/m_main.c", STOCK)
    write(f"{name}/coregrind/other.c", STOCK)
    tarball = Path(f"site/{name}.tar.bz2")
    with tarfile.open(tarball, "w:bz2") as archive:
        archive.add(name)
    return f"{version} {hashlib.sha256(tarball.read_bytes()).hexdigest()} suite\n"


@pytest.fixture(autouse=True)
def project(empty_directory):
    shutil.copytree(ROOT / ".scripts", "project/.scripts", copy_function=shutil.copy)
    Path("project/.scripts").chmod(0o755)
    Path("site").mkdir()
    write(PATCHES / "valgrind-versions", release("9.2.0") + release("9.1.0"))
    write(PATCHES / "series", "")
    for script in "apply", "refresh":
        shutil.copy(ROOT / "patches" / script, PATCHES)
    for source in "base/a.c", "registry/b.c", "core/start.c", "stack/c.c":
        write(f"project/jitreg/{source}", "first\n")
    write("project/include/valgrind/jitreg.h", "header\n")


def unpack(version="", source="", tree="tree", status=0):
    env = {"XDG_CACHE_HOME": Path("cache").resolve(),
           "JITREG_VALGRIND_URL": Path("site").resolve().as_uri()}
    return run("project/.scripts/unpack-valgrind", tree, version, source, env=env,
               status=status).stderr


def unpacked_version():
    return Path("tree/.jitreg/version").read_text().strip()


def apply(status=0):
    return run(PATCHES / "apply", "tree", status=status).stderr


def add_patch(name, file, number, new, versions=""):
    write(PATCHES / name, f"Why {name} exists.\n\n--- a/coregrind/{file.name}\n"
          f"+++ b/coregrind/{file.name}\n@@ -{number - 1},3 +{number - 1},3 @@\n"
          f" line {number - 1}\n-line {number}\n+{new}\n line {number + 1}\n")
    with open(PATCHES / "series", "a") as series:
        series.write(f"{name} {versions}\n")


def write_times():
    return {path: path.stat().st_mtime_ns for path in Path("tree").rglob("*.[ch]")
            if ".jitreg" not in path.parts}


def written_since(before):
    return {path for path, time in write_times().items() if before.get(path) != time}


def test_a_download_is_cached():
    unpack()
    shutil.rmtree("site")
    shutil.rmtree("tree")
    assert "downloading" not in unpack()
    assert unpacked_version() == "9.2.0"


def test_a_failed_download_gives_the_cure_and_a_second_run_recovers():
    Path("site").rename("away")
    message = unpack(status=1)
    assert "could not download" in message and "--with-valgrind-source" in message
    assert not Path("tree").exists() and not list(Path("cache/jitreg").iterdir())
    Path("away").rename("site")
    unpack()
    assert unpacked_version() == "9.2.0"


def test_the_next_version_stands_in_unless_one_was_asked_for():
    Path("site/valgrind-9.2.0.tar.bz2").unlink()
    assert "could not download" in unpack("9.2.0", status=1)
    assert "9.2.0 cannot be had; falling back to 9.1.0" in unpack()
    assert unpacked_version() == "9.1.0"


def test_a_download_with_the_wrong_checksum_is_not_kept():
    shutil.copy("site/valgrind-9.1.0.tar.bz2", "site/valgrind-9.2.0.tar.bz2")
    assert "wrong checksum" in unpack("9.2.0", status=1)
    assert not Path("tree").exists() and not list(Path("cache/jitreg").iterdir())


def test_a_damaged_cache_is_replaced():
    write("cache/jitreg/valgrind-9.2.0.tar.bz2", "cut short")
    assert "wrong checksum" in unpack()
    assert unpacked_version() == "9.2.0"


@pytest.mark.parametrize("source", ["site/valgrind-9.1.0.tar.bz2", "valgrind-9.1.0"])
def test_a_given_source_needs_no_download(source):
    assert "downloading" not in unpack(source=source)
    assert unpacked_version() == "9.1.0"
    assert "9.2.0" in unpack("9.2.0", source, status=1)
    assert unpacked_version() == "9.1.0"


def test_a_given_source_is_verified():
    write("mine.tar.bz2", "something else")
    assert "wrong checksum" in unpack(source="mine.tar.bz2", status=1)
    assert Path("mine.tar.bz2").exists()
    assert "not a Valgrind source" in unpack(source="site", status=1)


def test_a_directory_that_the_build_did_not_make_is_left_alone():
    write("tree/mine", "work")
    assert "in the way" in unpack(status=1)
    assert Path("tree/mine").read_text() == "work"


def test_a_failing_patch_changes_nothing_and_a_second_run_recovers():
    unpack()
    add_patch("good.patch", MAIN, 5, "good")
    add_patch("bad.patch", OTHER, 5, "mended")
    edit(PATCHES / "bad.patch", "-line 5", "-no such line")
    assert "patches/bad.patch does not apply to Valgrind 9.2.0" in apply(status=1)
    assert MAIN.read_text() == OTHER.read_text() == STOCK
    edit(PATCHES / "bad.patch", "-no such line", "-line 5")
    apply()
    assert "good" in MAIN.read_text() and "mended" in OTHER.read_text()


def test_only_what_changed_is_written():
    unpack()
    add_patch("one.patch", MAIN, 5, "one")
    add_patch("two.patch", OTHER, 5, "two")
    apply()
    before = write_times()
    edit(PATCHES / "two.patch", "+two", "+second")
    write("project/jitreg/core/start.c", "second\n")
    apply()
    assert written_since(before) == {OTHER, Path("tree/jitreg/core/start.c")}
    assert OTHER.read_text() == STOCK.replace("line 5\n", "second\n")


def test_what_is_dropped_leaves_the_tree():
    unpack()
    add_patch("one.patch", MAIN, 5, "one")
    apply()
    assert Path("tree/jitreg/base/a.c").exists()
    write(PATCHES / "series", "")
    Path("project/jitreg/base/a.c").unlink()
    apply()
    assert MAIN.read_text() == STOCK
    assert not Path("tree/jitreg/base/a.c").exists()


def test_a_patch_may_be_for_some_versions():
    unpack()
    add_patch("new.patch", MAIN, 5, "new", versions="9.2.0")
    add_patch("old.patch", MAIN, 5, "old", versions="9.1.0")
    apply()
    assert MAIN.read_text() == STOCK.replace("line 5\n", "new\n")


@pytest.mark.parametrize("version, nearest", [
    ("9.10.0", "9.2.0"), ("9.3.0.GIT", "9.2.0"), ("9.1.5", "9.1.0"), ("8.0.0", "9.1.0")])
def test_an_unlisted_release_gets_the_patches_of_the_nearest(version, nearest):
    release(version)
    assert "is not verified" in unpack(source=f"site/valgrind-{version}.tar.bz2")
    add_patch("new.patch", MAIN, 5, "for 9.2.0", versions="9.2.0")
    add_patch("old.patch", MAIN, 5, "for 9.1.0", versions="9.1.0")
    assert f"warning: Valgrind {version} is untested" in apply()
    assert MAIN.read_text() == STOCK.replace("line 5\n", f"for {nearest}\n")


def test_the_patch_that_fails_on_an_unlisted_release_is_named():
    release("9.3.0")
    edit("valgrind-9.3.0/coregrind/other.c", "line 5", "rewritten")
    unpack(source="valgrind-9.3.0")
    add_patch("good.patch", MAIN, 5, "good")
    add_patch("stale.patch", OTHER, 5, "stale")
    assert "patches/stale.patch does not apply to Valgrind 9.3.0" in apply(status=1)
    assert MAIN.read_text() == STOCK


def test_a_changed_tarball_of_a_listed_release_is_refused():
    with open("site/valgrind-9.1.0.tar.bz2", "ab") as tarball:
        tarball.write(b"\0")
    assert "wrong checksum" in unpack(source="site/valgrind-9.1.0.tar.bz2", status=1)


def test_edits_in_the_tree_are_not_lost():
    unpack()
    add_patch("one.patch", MAIN, 5, "one")
    apply()
    edit(MAIN, "line 20", "my edit")
    add_patch("two.patch", OTHER, 5, "two")
    apply()
    assert "my edit" in MAIN.read_text()
    edit(PATCHES / "one.patch", "+one", "+first")
    assert "m_main.c.edited" in apply()
    assert "my edit" in Path(f"{MAIN}.edited").read_text()


@pytest.mark.parametrize("name", ["one.patch", "two.patch", "new.patch"])
def test_refresh_folds_edits_into_one_patch(name):
    unpack()
    unpack(tree="pristine")
    add_patch("one.patch", MAIN, 5, "one")
    add_patch("two.patch", MAIN, 15, "two")
    apply()
    edit(MAIN, "line 25", "my edit")
    edit(OTHER, "line 25", "my other edit")
    edited, before = (MAIN.read_text(), OTHER.read_text()), write_times()

    run(PATCHES / "refresh", name, "tree", "pristine")
    assert [p.name for p in PATCHES.glob("*.patch") if "edit" in p.read_text()] == [name]
    assert (PATCHES / "one.patch").read_text().startswith("Why one.patch exists.\n\n--- a/")
    assert "warning" not in apply() and not written_since(before)

    edit(PATCHES / name, "+my other edit", "+changed again")
    assert "warning" not in apply()
    assert OTHER.read_text() == STOCK.replace("line 25", "changed again")
    edit(PATCHES / name, "+changed again", "+my other edit")

    shutil.rmtree("tree")
    unpack()
    apply()
    assert (MAIN.read_text(), OTHER.read_text()) == edited


def test_refresh_keeps_the_short_context_of_a_file_that_was_not_edited():
    unpack()
    unpack(tree="pristine")
    add_patch("one.patch", MAIN, 5, "one")
    before = (PATCHES / "one.patch").read_text()
    apply()
    edit(OTHER, "line 25", "my edit")
    run(PATCHES / "refresh", "one.patch", "tree", "pristine")
    after = (PATCHES / "one.patch").read_text()
    assert after.startswith(before) and "+my edit" in after
