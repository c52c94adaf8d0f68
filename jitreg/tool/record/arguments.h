/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the arguments and results that --values asks for from the guest, which it never changes. */
#ifndef JITREG_TOOL_RECORD_ARGUMENTS_H
#define JITREG_TOOL_RECORD_ARGUMENTS_H

#include "pub_tool_basics.h"

#include "jitreg/trace/signature.h"
#include "jitreg/trace/values.h"

/* The thread is at a function's entry, and has just returned from one, respectively. What they give
 * lasts until the next call of either. */
const JrValues *arguments_read(ThreadId tid, const JrSignature *signature);
const JrValues *arguments_read_result(ThreadId tid, const JrSignature *signature);

/* Keeps a copy, or NULL, for the frame at this depth, in place of any earlier one. */
void arguments_hold(size_t depth, const JrValues *values);
const JrValues *arguments_held(size_t depth);

#endif
