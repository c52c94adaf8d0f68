/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions that the trace knows, by id. Code with one name in one object is one function,
 * unless it is static and comes from different files. */
#ifndef JITREG_TOOL_SYMBOLS_FUNCTIONS_H
#define JITREG_TOOL_SYMBOLS_FUNCTIONS_H

#include "pub_tool_basics.h"

#include "jitreg/stack/shadow.h"

typedef struct {
    Addr address;
    Addr origin;    /* of an id that was provisional: where control came. Otherwise `address` */
    Addr placed_by; /* the only entry that has given it a source position, or 0 */
    UInt name;      /* for functions_name */
    UInt object;    /* a path id, or 0 */
    UInt file;      /* likewise */
    UInt line;
    UInt same_as;    /* itself, unless a late name showed it to be an earlier function */
    UChar flags;     /* JR_FUNCTION_* */
    UChar patterns;  /* as from patterns_match */
    UChar arrival;   /* JR_ARRIVAL_* */
    UChar signature; /* as from signatures_match */
    Bool was_provisional;
    Bool is_provisional; /* it stands for one address, whose function is not known so far */
    Bool is_scattered;   /* its entries lie at different source positions */
    UInt last_borrower;  /* begins the list of the provisional ids that have had its name */
    UInt nested;         /* its twin with JR_ARRIVAL_NESTED, or 0 */
} Function;

/* Indexed by id. It moves when a function is added. */
extern Function *functions;

/* Ids up to these belong to the program that ran before an exec. Call it first. */
void functions_start(UInt last_function, UInt last_path);

/* The id of the function with this escaped name, made if it is new. The source position is taken
 * from `address`, unless that is 0. */
UInt functions_find(const HChar *name, UInt object, UInt flags, Addr address);

/* The same for a static function, which starts at `entry` and is defined in `file`. */
UInt functions_find_static(const HChar *name, UInt object, Addr entry, UInt file, UInt line);

/* The function starts there, perhaps among other places. If those lie at different source
 * positions, it has none from then on. */
void functions_add_entry(UInt id, Addr entry);

/* The line at `address` has changed. That matters if it is such an entry of generated code. */
void functions_note_line(Addr address);
/* No function starts there any more. */
void functions_remove_entry(Addr entry);

/* A provisional id, for generated code that has no name of its own yet. It is one for each address,
 * until a name comes or the range is forgotten. `buffer` is the id of the whole code buffer's name,
 * which it then has meanwhile; or 0. */
UInt functions_find_unnamed(Addr address, UInt object, UInt buffer, Addr buffer_start);
void functions_forget_unnamed(Addr start, Addr end);

/* The range's code is unmapped. Its provisional ids take the place of those of earlier code there,
 * as the ones that a name for code that is gone reaches. */
void functions_mark_gone(Addr start, Addr end);
void functions_name_late(Addr start, Addr end, const HChar *name, Bool is_gone);

const HChar *functions_name(UInt function);
JrKin functions_compare(void *context, uint32_t a, uint32_t b);

/* Whether a jump between them changes nothing, going by the names that have come so far. */
Bool functions_are_one(UInt a, UInt b);

/* The id to record for a frame. If a jump began the frame and its function is in doubt, that is one
 * which readers join to the frame beneath, should the two prove to be one function. */
UInt functions_shown(const JrFrame *frame);

/* How often a function has had a late name or a late source position. */
ULong functions_late_names(void);

/* Paths are escaped here. */
UInt functions_find_path(const HChar *path);
const HChar *functions_path(UInt path);

/* Escapes into a buffer that the next call reuses. */
const HChar *functions_escape(const HChar *text);

/* The path id of a source file, from the two parts that Valgrind gives. */
UInt functions_find_source(const HChar *file, const HChar *directory);

/* The source file's path id and the line at `address` now; 0 for both if unknown. */
UInt functions_source(Addr address, UInt *line);

/* Writes every path and function to a newly opened file. Later ones follow by themselves. */
void functions_write_all(void);
/* Writes one function and its paths ahead of the next functions_write_all, which then skips them.
 */
void functions_write_early(UInt id);

UInt functions_last(void);
UInt functions_last_path(void);

#endif
