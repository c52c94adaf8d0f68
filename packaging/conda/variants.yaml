# SPDX-License-Identifier: GPL-2.0-or-later
c_compiler: [gcc]
c_compiler_version: ["14"]
c_stdlib: [sysroot]
# Valgrind's suppressions name the files of the C library that it was built for, and 2.34 gave them
# their present names.
c_stdlib_version: ["2.34"]
