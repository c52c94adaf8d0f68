/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The basic blocks of --mode=bbv. A block is the code that Valgrind translates from one address. */
#ifndef JITREG_TOOL_MODES_BBV_BLOCKS_H
#define JITREG_TOOL_MODES_BBV_BLOCKS_H

#include "pub_tool_basics.h"

#include "jitreg/tool/output/text.h"

/* Stands for the blocks that do not fit on a line. */
enum {
    BLOCKS_REST = 0
};

/* The index of the block with these bytes. Other code or another name there makes a new block. */
UInt blocks_find(Addr address, SizeT size);

/* One more than the last index. */
UInt blocks_count(void);

/* Starts a new file's ids, after `last`. Blocks get them in order of their first use. */
void blocks_begin(ULong last);
ULong blocks_id(UInt index);
ULong blocks_last_id(void);

/* Writes the address and name of each block that has an id. */
void blocks_write_map(Text *text);

#endif
