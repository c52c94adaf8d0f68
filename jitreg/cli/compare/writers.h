/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The forms of a comparison. Each writes to stdout, and has a file of its own. */
#ifndef JITREG_CLI_COMPARE_WRITERS_H
#define JITREG_CLI_COMPARE_WRITERS_H

#include "jitreg/cli/compare/verdict.h"

#define JR_MERGED_NOTE "A merged row adds up namesakes that cannot be told apart between the runs"

typedef void JrComparisonWriter(JrComparison *comparison, const JrVerdict *verdict,
                                const JrOptions *options);

JrComparisonWriter jr_write_comparison_text;
JrComparisonWriter jr_write_comparison_json;
JrComparisonWriter jr_write_comparison_markdown;
JrComparisonWriter jr_write_comparison_flamegraph; /* needs contexts */

#endif
