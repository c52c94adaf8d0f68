## SPDX-License-Identifier: GPL-2.0-or-later
## libjitreg-client. It only ever gains functions, so the shared library's name has no version.

client_sources = jitreg/client/jitreg-client.c
## Rust and others link the static library into position-independent programs.
client_cflags = $(AM_CFLAGS) -fPIC

include_HEADERS = jitreg/client/jitreg-client.h

lib_LIBRARIES = lib/libjitreg-client.a
lib_libjitreg_client_a_SOURCES = $(client_sources)
lib_libjitreg_client_a_CPPFLAGS = -Iinclude
lib_libjitreg_client_a_CFLAGS = $(client_cflags)

noinst_PROGRAMS += lib/libjitreg-client.so
lib_libjitreg_client_so_SOURCES = $(client_sources)
lib_libjitreg_client_so_CPPFLAGS = -Iinclude
lib_libjitreg_client_so_CFLAGS = $(client_cflags)
lib_libjitreg_client_so_LDFLAGS = -shared -Wl,-soname,libjitreg-client.so
clientdir = $(libdir)
client_DATA = lib/libjitreg-client.so

cmakedir = $(libdir)/cmake/jitreg
cmake_DATA = jitreg-config.cmake jitreg-config-version.cmake
