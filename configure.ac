# SPDX-License-Identifier: GPL-2.0-or-later
AC_INIT([jitreg], [0.2.0])
AC_CONFIG_SRCDIR([patches/valgrind-versions])
AC_CONFIG_AUX_DIR([.autotools])
AC_CANONICAL_HOST
# GNU make is required, as it is by Valgrind.
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects nostdinc tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AS_CASE([$host],
    [x86_64-*linux*x32], [VALGRIND_ARCH=],
    [x86_64-*linux*], [VALGRIND_ARCH=amd64],
    [aarch64-*linux*], [VALGRIND_ARCH=arm64],
    [VALGRIND_ARCH=])
AS_IF([test -z "$VALGRIND_ARCH"],
    [AC_MSG_ERROR([jitreg runs on amd64 Linux and arm64 Linux only, and this host is $host
To get names for generated code in Valgrind's own tools here, see "Packaging" in docs/building.md.])])
AC_SUBST([VALGRIND_ARCH])
AM_CONDITIONAL([ARM64], [test "$VALGRIND_ARCH" = arm64])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

# Which Valgrind to build.

AC_ARG_WITH([valgrind-source],
    [AS_HELP_STRING([--with-valgrind-source=TARBALL_OR_DIR],
        [build from this Valgrind source and download nothing])])
AS_CASE([$with_valgrind_source],
    [""|no], [VALGRIND_SOURCE=],
    [/*], [VALGRIND_SOURCE=$with_valgrind_source],
    [VALGRIND_SOURCE=$PWD/$with_valgrind_source])
AS_IF([test -n "$VALGRIND_SOURCE" && test ! -r "$VALGRIND_SOURCE"],
    [AC_MSG_ERROR([cannot read $VALGRIND_SOURCE; --with-valgrind-source takes a Valgrind tarball or directory])])
AC_SUBST([VALGRIND_SOURCE])

AC_ARG_WITH([valgrind-version],
    [AS_HELP_STRING([--with-valgrind-version=X],
        [build this version of Valgrind @<:@the newest supported one that can be had@:>@])])
supported=$(sed -e '/^#/d' -e 's/ .*//' "$srcdir/patches/valgrind-versions" | xargs)
AS_CASE([" $supported "],
    [*" $with_valgrind_version "*], [],
    [AS_IF([test -n "$with_valgrind_version" && test -z "$VALGRIND_SOURCE"],
        [AC_MSG_ERROR([there is no checksum to verify a download of Valgrind $with_valgrind_version; choose one of: $supported
To try another release, get its tarball and give --with-valgrind-source=TARBALL.])])])
AC_SUBST([VALGRIND_VERSION], [$with_valgrind_version])

# What the build and the reader need.

AC_DEFUN([JR_NEED_PROGRAM], [
    AC_CHECK_PROG([$1], [$2], [yes])
    AS_IF([test -z "$$1"], [AC_MSG_ERROR([$2 is missing; install it (Debian package: $2)])])])
JR_NEED_PROGRAM([have_perl], [perl])
JR_NEED_PROGRAM([have_patch], [patch])
JR_NEED_PROGRAM([have_bzip2], [bzip2])

# JR_NEED_LIBRARY(HEADER, LIBRARY, FUNCTION, DEBIAN_PACKAGE)
AC_DEFUN([JR_NEED_LIBRARY], [
    AC_CHECK_HEADER([$1], [], [reader_lacks="$reader_lacks $4"])
    AC_CHECK_LIB([$2], [$3], [READER_LIBS="$READER_LIBS -l$2"], [reader_lacks="$reader_lacks $4"])])
AC_ARG_ENABLE([reader],
    [AS_HELP_STRING([--disable-reader], [build only Valgrind and the tool, as for another machine])])
AS_IF([test "$enable_reader" != no], [
    JR_NEED_LIBRARY([zlib.h], [z], [deflate], [zlib1g-dev])
    JR_NEED_LIBRARY([zstd.h], [zstd], [ZSTD_decompressStream], [libzstd-dev])
    JR_NEED_LIBRARY([capstone/capstone.h], [capstone], [cs_disasm_iter], [libcapstone-dev])
    JR_NEED_LIBRARY([curses.h], [ncursesw], [wget_wch], [libncurses-dev])
    # Some builds of ncurses keep half of their functions in a library that has to be named too.
    LIBS_before=$LIBS LIBS="$READER_LIBS $LIBS"
    AC_SEARCH_LIBS([keypad], [tinfow tinfo])
    AS_CASE([$ac_cv_search_keypad], [-l*], [READER_LIBS="$READER_LIBS $ac_cv_search_keypad"])
    LIBS=$LIBS_before
    AS_IF([test -n "$reader_lacks"], [AC_MSG_ERROR(
        [the reader needs these libraries (Debian's names): $(echo $reader_lacks | xargs -n 1 | uniq | xargs)])])])
AC_SUBST([READER_LIBS])
AM_CONDITIONAL([READER], [test "$enable_reader" != no])

# What the agents need: only headers, which are the same for every host.

AC_ARG_WITH([jdk],
    [AS_HELP_STRING([--with-jdk=DIR],
        [build HotSpot's agent with the headers of this JDK @<:@JAVA_HOME, or that of javac@:>@])])
AC_MSG_CHECKING([for a JDK])
AS_CASE([$with_jdk],
    [no], [set --],
    [""|yes], [set -- "$JAVA_HOME" "$(readlink -f "$(command -v javac)" | sed 's,/bin/javac$,,')" \
        /usr/lib/jvm/default-java],
    [set -- "$with_jdk"])
jdk=
for candidate; do
    AS_IF([test -n "$candidate" && test -r "$candidate/include/jvmticmlr.h" &&
           test -r "$candidate/include/linux/jni_md.h"], [jdk=$(cd "$candidate" && pwd); break])
done
AC_MSG_RESULT([${jdk:-none}])
AS_IF([test -n "$jdk"], [JDK_CPPFLAGS="-isystem '$jdk/include' -isystem '$jdk/include/linux'"],
    [test -n "$with_jdk" && test "$with_jdk" != no],
    [AC_MSG_ERROR([--with-jdk=$with_jdk: found no JDK for Linux with include/jvmticmlr.h])])
AC_SUBST([JDK_CPPFLAGS])
AM_CONDITIONAL([HAVE_JDK], [test -n "$jdk"])

AC_CHECK_HEADER([pcre2.h], [have_pcre2=yes], [have_pcre2=], [#define PCRE2_CODE_UNIT_WIDTH 8])
AM_CONDITIONAL([HAVE_PCRE2], [test -n "$have_pcre2"])

# JR_LEAVE_OUT(AGENT, WHAT_IS_MISSING, DEBIAN_PACKAGE)
AC_DEFUN([JR_LEAVE_OUT], [
    AC_MSG_WARN([the agent for $1 is left out, because there is no $2 (Debian package: $3)])
    AGENTS_LEFT_OUT="$AGENTS_LEFT_OUT $1"])
AS_IF([test -z "$jdk" && test "$with_jdk" != no],
    [JR_LEAVE_OUT([HotSpot], [JDK], [default-jdk-headless])])
AS_IF([test -z "$have_pcre2"], [JR_LEAVE_OUT([PCRE2], [pcre2.h], [libpcre2-dev])])
AC_SUBST([AGENTS_LEFT_OUT])

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--disable-werror], [let compiler warnings pass])])
AS_IF([test "$enable_werror" != no], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile jitreg.pc:include/jitreg.pc.in
    jitreg-client.pc:jitreg/client/jitreg-client.pc.in
    jitreg-config.cmake:jitreg/client/jitreg-config.cmake.in
    jitreg-config-version.cmake:jitreg/client/jitreg-config-version.cmake.in])
AC_OUTPUT
