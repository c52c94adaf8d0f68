/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines and unwind data in objects for GDB. */
#include "jitreg/core/channels/tables/gdb_tables.h"

#include "jitreg/core/channels/gdb_lists.h"
#include "jitreg/core/unwind/code_tables.h"
#include "jitreg/debuginfo/object.h"

static void gdb_tables_read(const JrElf *object, UInt owner)
{
    JrTables tables = jr_code_tables("an object for GDB");
    jr_object_read_tables(&tables, object, owner);
}

void jr_gdb_tables_start(void)
{
    jr_gdb_lists_set_table_reader(gdb_tables_read);
}
