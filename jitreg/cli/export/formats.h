/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The exports. Each reads the traces and writes to stdout, and has a file of its own. */
#ifndef JITREG_CLI_EXPORT_FORMATS_H
#define JITREG_CLI_EXPORT_FORMATS_H

#include "jitreg/cli/reading/code.h"

typedef void JrExporter(JrReading *reading, const JrOptions *options);

JrExporter jr_export_perfetto;
JrExporter jr_export_chrome;
JrExporter jr_export_speedscope;
JrExporter jr_export_folded;
JrExporter jr_export_flamegraph;
JrExporter jr_export_pprof;
JrExporter jr_export_callgrind;

/* These take what --mode=code recorded. */
typedef void JrCodeExporter(JrReading *reading, const JrCode *code);

JrCodeExporter jr_export_code_pprof;
JrCodeExporter jr_export_code_callgrind;

#endif
