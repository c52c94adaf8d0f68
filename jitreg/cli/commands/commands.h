/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reader's commands. Each has a file of its own. */
#ifndef JITREG_CLI_COMMANDS_COMMANDS_H
#define JITREG_CLI_COMMANDS_COMMANDS_H

#include "jitreg/cli/console/messages.h"
#include "jitreg/cli/options/options.h"

extern const JrCommand jr_run_command;
extern const JrCommand jr_record_command;
extern const JrCommand jr_info_command;
extern const JrCommand jr_report_command;
extern const JrCommand jr_browse_command;
extern const JrCommand jr_annotate_command;
extern const JrCommand jr_replay_command;
extern const JrCommand jr_calls_command;
extern const JrCommand jr_tree_command;
extern const JrCommand jr_backtrace_command;
extern const JrCommand jr_dump_command;
extern const JrCommand jr_diff_command;
extern const JrCommand jr_export_command;
extern const JrCommand jr_symbols_command;

#endif
