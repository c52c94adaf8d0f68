#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# rattler-build runs this in a copy of the source.
set -eu

if [ -n "${JITREG_CCACHE:-}" ]; then
    export CC="$JITREG_CCACHE $CC" CCACHE_COMPILERCHECK=content
fi

autoreconf --install
mkdir build
cd build
../configure --prefix="$PREFIX/lib/jitreg" --disable-werror --with-jdk="$BUILD_PREFIX/lib/jvm" \
    --with-valgrind-version="${JITREG_VALGRIND_VERSION:-}" \
    --with-valgrind-source="${JITREG_VALGRIND_SOURCE:-}"
make -j "$CPU_COUNT"
../packaging/install '' "$PREFIX" lib share/zsh/site-functions
cp valgrind/COPYING COPYING.valgrind

# This one script names the perl that built it.
sed -i '1s,.*,#!/usr/bin/env perl,' "$PREFIX/lib/jitreg/bin/ms_print"
