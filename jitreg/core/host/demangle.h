/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Demangling names that nobody vouches for. */
#ifndef JITREG_CORE_HOST_DEMANGLE_H
#define JITREG_CORE_HOST_DEMANGLE_H

#include "pub_core_basics.h"

/* A C++ or Rust name made readable and escaped, valid until the next call. Gives `name` itself if
 * it is neither, if the result would be too long, or under --demangle=no. Time is bounded. */
const HChar *jr_core_demangle(const HChar *name);

#endif
