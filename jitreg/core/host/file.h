/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the core asks about files. Each call is a system call or two, and a file that cannot be
 * examined gives false. */
#ifndef JITREG_CORE_HOST_FILE_H
#define JITREG_CORE_HOST_FILE_H

#include <stdbool.h>

#include "pub_core_basics.h"

#include "pub_core_vki.h"

#include "pub_core_libcfile.h"

bool jr_file_is_same(const struct vg_stat *a, const struct vg_stat *b);

/* Whether `path` leads, by whatever links, to the file with this status. */
bool jr_file_is_at(const HChar *path, const struct vg_stat *status);

/* Whether `fd`, which may be any number, is open on a regular file; and its status. */
bool jr_file_is_regular(Int fd, struct vg_stat *status);

/* Whether the file is there, and was last written before Valgrind started. */
bool jr_file_predates_run(const HChar *path);

#endif
