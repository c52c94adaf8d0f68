# SPDX-License-Identifier: GPL-2.0-or-later
# For rattler-build. packaging/build sets the JITREG_ variables.

package:
  name: jitreg
  version: ${{ env.get("JITREG_VERSION") }}

source:
  path: ../..
  use_gitignore: false

build:
  number: 0
  script:
    file: build.sh
    env:
      JITREG_VALGRIND_VERSION: ${{ env.get("JITREG_VALGRIND_VERSION", default="") }}
      JITREG_VALGRIND_SOURCE: ${{ env.get("JITREG_VALGRIND_SOURCE", default="") }}
      JITREG_CCACHE: ${{ env.get("JITREG_CCACHE", default="") }}
      CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    - autoconf
    - automake
    - bzip2
    - make
    - openjdk
    - patch
    - perl
  host:
    - libcapstone <6
    - ncurses
    - pcre2
    - zlib
    - zstd
  ignore_run_exports:
    # The agent needs only its header.
    from_package:
      - pcre2

tests:
  - script:
      - jitreg record -o trace -- true
      - jitreg info trace

about:
  summary: Names, traces and counts JIT-compiled code under Valgrind
  description: |
    jitreg gives generated functions their names in every Valgrind tool, and adds a tool that
    records each call or counts each instruction. It has its own patched Valgrind in lib/jitreg,
    and leaves the valgrind package alone.
  license: GPL-3.0-or-later AND GPL-2.0-or-later AND MIT-0 AND bzip2-1.0.6 AND GFDL-1.2-or-later
  license_file:
    - COPYING
    - build/valgrind/COPYING.DOCS
    - build/COPYING.valgrind
    - packaging/debian/copyright
