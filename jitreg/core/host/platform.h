/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What differs between the platforms that Valgrind is built for. Names and lines work on all. */
#ifndef JITREG_CORE_HOST_PLATFORM_H
#define JITREG_CORE_HOST_PLATFORM_H

#include "libvex_ir.h"
#include "pub_core_basics.h"

/* Whether we can track calls and use unwind data. Elsewhere Valgrind's unwinder is on its own. */
#if defined(VGP_amd64_linux) || defined(VGP_arm64_linux)
#define JR_CAN_UNWIND 1
#else
#define JR_CAN_UNWIND 0
#endif

/* A machine word in VEX's IR; `operation` is a name such as Iop_CmpNE, without its size. */
#if VG_WORDSIZE == 8
#define JR_WORD_TYPE Ity_I64
#define JR_WORD_CONST IRConst_U64
#define JR_WORD_OP(operation) operation##64
#else
#define JR_WORD_TYPE Ity_I32
#define JR_WORD_CONST IRConst_U32
#define JR_WORD_OP(operation) operation##32
#endif

#endif
