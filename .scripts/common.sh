# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
# What the build scripts share. They set $root, the top of jitreg's source, before reading this.

versions_file=${root:?}/patches/valgrind-versions

say() {
    printf 'jitreg: %s\n' "$*" >&2
}

# die CAUSE [CURE...]
die() {
    say "error: $1"
    shift
    [ $# -eq 0 ] || printf '  %s\n' "$@" >&2
    exit 1
}

supported_versions() {
    awk '!/^#/ { print $1 }' "$versions_file"
}

is_supported() {
    supported_versions | grep -qxF "$1"
}

# The newest supported version that is no newer than $1, or else the oldest.
nearest_version() {
    { supported_versions && echo "$1"; } | sort -V |
        awk -v version="$1" '$0 != version { last = $0 } $0 == version { n++; below = last }
            NR <= 2 && $0 != version && !oldest { oldest = $0 }
            END { print (n > 1 ? version : below ? below : oldest) }'
}

# The version of the Valgrind source in directory $1, or nothing if it holds none.
version_of_tree() {
    [ ! -f "$1/coregrind/m_main.c" ] || [ ! -f "$1/configure" ] ||
        version_in_configure <"$1/configure"
}

version_in_configure() {
    sed -n "s/^PACKAGE_VERSION='\(.*\)'/\1/p"
}

# The patches for Valgrind version $1, in order. A line of the series is a file name, and then the
# versions that it is for, if not all. A version that we do not know gets those of the nearest.
series_for() {
    [ ! -f "$root/patches/series" ] || awk -v version="$(nearest_version "$1")" '
        { sub(/#.*/, "") }
        NF == 1 { print $1 }
        { for (i = 2; i <= NF; i++) if ($i == version) print $1 }' "$root/patches/series"
}

# The files that the patches named on standard input touch.
files_touched() {
    while read -r name; do
        sed -n 's|^+++ [^/]*/\([^[:space:]]*\).*|\1|p' "$root/patches/$name"
    done | sort -u
}

# apply_patch NAME DIRECTORY [PATCH OPTION...]
apply_patch() (
    file=$root/patches/$1 directory=$2
    shift 2
    patch -p1 --force --no-backup-if-mismatch --reject-file=- -d "$directory" "$@" <"$file"
)

# copy_file FROM TO: the copy is newer than anything built from the file that it replaces.
copy_file() {
    mkdir -p "${2%/*}"
    cp -f "$1" "$2"
}

# The address of Debian's main archive in this machine's apt configuration, or nothing.
debian_mirror() {
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --format '$(REPO_URI) $(ORIGIN) $(LABEL)' |
        awk '$2 == "Debian" && $3 == "Debian" && NF == 3 { print $1; exit }'
}

# private_apt DIRECTORY ARGUMENT...: apt-get on DIRECTORY/sources.list, with all its state there.
private_apt() (
    state=$1
    shift
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    apt-get -q -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts=- \
        -o Dir::State::lists="$state/lists" -o Dir::Cache="$state/cache" \
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none "$@"
)
