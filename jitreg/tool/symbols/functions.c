/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions that the trace knows, by id. */
#include "jitreg/tool/symbols/functions.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"

#include "jitreg/base/strings.h"
#include "jitreg/base/text.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/output/recording.h"
#include "jitreg/tool/patterns.h"
#include "jitreg/tool/signatures.h"

typedef struct {
    Addr address;
    UInt function;
    Bool is_gone;
} Unnamed;

typedef struct {
    UInt id;
    UInt earlier; /* an index like Function's `last_borrower`, or 0 */
} Borrower;

Function *functions;

static size_t capacity;
static UInt first;
static UInt last;
static UInt path_base;
static JrStrings names;
static JrStrings paths;
static JrMap by_identity;
static OSet *unnamed;
static ULong late_names;
static JrMap by_entry; /* generated code only */
static Borrower *borrowers;
static size_t borrower_count;
static size_t borrower_capacity;

void functions_start(UInt last_function, UInt last_path)
{
    last = last_function;
    first = last + 1;
    path_base = last_path;
    Bool reserved = JR_RESERVE(&jr_core_allocator, functions, capacity, first);
    tl_assert(reserved);
    unnamed = VG_(OSetGen_Create)(0, NULL, VG_(malloc), "jitreg.unnamed", VG_(free));
}

UInt functions_last(void)
{
    return last;
}

UInt functions_last_path(void)
{
    return path_base + (UInt)paths.count;
}

const HChar *functions_name(UInt function)
{
    return jr_strings_text(&names, functions[function].name);
}

const HChar *functions_path(UInt path)
{
    return path ? jr_strings_text(&paths, path - path_base) : NULL;
}

const HChar *functions_escape(const HChar *text)
{
    static HChar *escaped;
    static size_t room;
    size_t size = VG_(strlen)(text);
    if (!JR_RESERVE(&jr_core_allocator, escaped, room, 4 * size + 1))
        return "";
    jr_text_escape(escaped, text, size);
    return escaped;
}

static void write_path(UInt id)
{
    recording_fact(&(JrFields){JR_RECORD_PATH, 1, {id}, {functions_path(id)}});
}

static void write_function(UInt id)
{
    const Function *f = &functions[id];
    recording_fact(&(JrFields){JR_RECORD_FUNCTION,
                               6,
                               {id, f->flags, f->address, f->object, f->file, f->line},
                               {functions_name(id)}});
    if (f->arrival || f->was_provisional)
        recording_fact(&(JrFields){JR_RECORD_ARRIVAL, 2, {id, f->arrival}, {NULL}});
}

/* A key is a function's id, or a path's with this bit. */
#define EARLY_PATH (1ULL << 32)
static JrMap written_early;

static Bool is_first_time(uint64_t key)
{
    return !jr_map_get(&written_early, key) &&
           jr_map_put(&written_early, &jr_core_allocator, key, True);
}

void functions_write_early(UInt id)
{
    if (!is_first_time(id))
        return;
    const UInt used[] = {functions[id].object, functions[id].file};
    for (size_t i = 0; i < JR_COUNT(used); i++) {
        if (used[i] && is_first_time(EARLY_PATH | used[i]))
            write_path(used[i]);
    }
    write_function(id);
}

void functions_write_all(void)
{
    for (UInt id = path_base + 1; id <= functions_last_path(); id++) {
        if (!jr_map_get(&written_early, EARLY_PATH | id))
            write_path(id);
    }
    for (UInt id = first; id <= last; id++) {
        if (!jr_map_get(&written_early, id))
            write_function(id);
    }
    jr_map_free(&written_early, &jr_core_allocator);
}

UInt functions_find_path(const HChar *path)
{
    const HChar *text = functions_escape(path);
    size_t known = paths.count;
    if (functions_last_path() >= JR_FUNCTIONS_MAX)
        return 0;
    UInt id = path_base + jr_strings_add(&paths, &jr_core_allocator, text, VG_(strlen)(text));
    if (paths.count > known)
        write_path(id);
    return id;
}

UInt functions_find_source(const HChar *file, const HChar *directory)
{
    /* With a relative compilation directory, as in Debian's packages, Valgrind doubles it. */
    const HChar *again = directory[0] == '.' ? VG_(strstr)(directory, "/./") : NULL;
    directory = again ? again + 1 : directory;
    if (file[0] == '/' || !directory[0])
        return functions_find_path(file);
    HChar *path = VG_(malloc)("jitreg.path", VG_(strlen)(directory) + VG_(strlen)(file) + 2);
    VG_(sprintf)(path, "%s/%s", directory, file);
    UInt id = functions_find_path(path);
    VG_(free)(path);
    return id;
}

UInt functions_source(Addr address, UInt *line)
{
    const HChar *file = NULL;
    const HChar *directory = NULL;
    if (!VG_(get_filename_linenum)(VG_(current_DiEpoch)(), address, &file, &directory, line)) {
        *line = 0;
        return 0;
    }
    return functions_find_source(file, directory);
}

static UInt intern(const HChar *name)
{
    return jr_strings_add(&names, &jr_core_allocator, name, VG_(strlen)(name));
}

static uint64_t identity(UInt name, UInt object, UInt flags)
{
    return (uint64_t)name << 32 | object << 4 | flags;
}

/* Completes a function whose name, object and flags are set. */
static void publish(UInt id, Addr entry)
{
    Function *f = &functions[id];
    if (entry && !(f->flags & JR_FUNCTION_UNNAMED))
        f->file = functions_source(entry, &f->line);
    f->placed_by = f->file ? entry : 0;
    f->patterns = (UChar)patterns_match(functions_name(id), functions_path(f->object));
    if (!(f->flags & (JR_FUNCTION_LOGICAL | JR_FUNCTION_SYNTHETIC)))
        f->signature = (UChar)signatures_match(functions_name(id));
    write_function(id);
}

/* Past the limit all new functions share the last id. */
static UInt add(UInt name, UInt object, UInt flags, Addr address)
{
    if (last == JR_FUNCTIONS_MAX - 1)
        return last;
    Bool reserved = JR_RESERVE(&jr_core_allocator, functions, capacity, (size_t)last + 2);
    tl_assert(reserved);
    last++;
    functions[last] = (Function){address,          address,         .name = name,
                                 .object = object, .same_as = last, .flags = (UChar)flags};
    if (last == JR_FUNCTIONS_MAX - 1)
        functions[last] = (Function){.name = intern("<too many functions>"),
                                     .same_as = last,
                                     .flags = JR_FUNCTION_SYNTHETIC};
    publish(last, functions[last].address);
    return last;
}

UInt functions_find(const HChar *name, UInt object, UInt flags, Addr address)
{
    UInt name_id = intern(name);
    UInt id = (UInt)jr_map_get(&by_identity, identity(name_id, object, flags));
    if (!id) {
        id = add(name_id, object, flags, address);
        jr_map_put(&by_identity, &jr_core_allocator, identity(name_id, object, flags), id);
    }
    return id;
}

UInt functions_find_static(const HChar *name, UInt object, Addr entry, UInt file, UInt line)
{
    static JrMap origins; /* an object and a file, to a small number */
    static JrMap statics; /* a name and that number, to an id */
    uint64_t origin = (uint64_t)object << 32 | file;
    if (!jr_map_get(&origins, origin))
        jr_map_put(&origins, &jr_core_allocator, origin, origins.count + 1);
    UInt name_id = intern(name);
    uint64_t key = (uint64_t)name_id << 32 | jr_map_get(&origins, origin);
    UInt id = (UInt)jr_map_get(&statics, key);
    if (id)
        return id;
    id = add(name_id, object, JR_FUNCTION_STATIC, entry);
    jr_map_put(&statics, &jr_core_allocator, key, id);
    Function *f = &functions[id];
    if (f->flags == JR_FUNCTION_STATIC && f->file != file) {
        f->file = file;
        f->line = line;
        write_function(id);
    }
    return id;
}

static void update_twin(UInt id)
{
    UInt twin = functions[id].nested;
    if (!twin)
        return;
    functions[twin] = functions[id];
    functions[twin].nested = 0;
    functions[twin].arrival |= JR_ARRIVAL_NESTED;
    write_function(twin);
}

/* Readers take ids of one name for one function, so all of them must agree. */
static void set_position(UInt id, UInt file, UInt line)
{
    functions[id].file = file;
    functions[id].line = line;
    write_function(id);
    for (UInt i = functions[id].last_borrower; i; i = borrowers[i].earlier) {
        UInt other = borrowers[i].id;
        if (functions[other].same_as != id)
            continue;
        functions[other].file = file;
        functions[other].line = line;
        write_function(other);
        update_twin(other);
    }
    late_names++;
}

void functions_add_entry(UInt id, Addr entry)
{
    Function *f = &functions[id];
    Bool is_generated = f->flags & JR_FUNCTION_JIT;
    if (is_generated)
        jr_map_put(&by_entry, &jr_core_allocator, entry, id);
    UInt line = 0;
    UInt file = !f->is_scattered && (f->file || is_generated) ? functions_source(entry, &line) : 0;
    if (!file)
        return;
    f->placed_by = !f->file || f->placed_by == entry ? entry : 0;
    if (file == f->file && line == f->line)
        return;
    f->is_scattered = !f->placed_by;
    set_position(id, f->is_scattered ? 0 : file, f->is_scattered ? 0 : line);
}

void functions_note_line(Addr address)
{
    UInt id = (UInt)jr_map_get(&by_entry, address);
    if (id)
        functions_add_entry(id, address);
}

void functions_remove_entry(Addr entry)
{
    UInt id = (UInt)jr_map_remove(&by_entry, entry);
    if (id && functions[id].placed_by == entry)
        functions[id].placed_by = 0;
}

UInt functions_shown(const JrFrame *frame)
{
    UInt id = jr_frame_function(frame);
    if (frame->kind != JR_FRAME_JUMPED || !functions[id].was_provisional)
        return id;
    if (!functions[id].nested) {
        UInt twin = add(functions[id].name, functions[id].object, functions[id].flags, 0);
        functions[id].nested = functions[twin].flags & JR_FUNCTION_SYNTHETIC ? 0 : twin;
        update_twin(id);
    }
    return functions[id].nested ? functions[id].nested : id;
}

/* Shows a provisional id as the function `named`, whose code around it starts at `entry`. */
static void borrow_name(UInt id, UInt named, Addr entry)
{
    Function *f = &functions[id];
    Function *model = &functions[named];
    if (JR_RESERVE(&jr_core_allocator, borrowers, borrower_capacity, borrower_count + 2)) {
        borrowers[++borrower_count] = (Borrower){id, model->last_borrower};
        model->last_borrower = (UInt)borrower_count;
    }
    f->address = model->address;
    f->name = model->name;
    f->file = model->file;
    f->line = model->line;
    f->same_as = named;
    f->flags = model->flags;
    f->patterns = model->patterns;
    f->signature = model->signature;
    f->arrival = f->origin == entry ? 0 : JR_ARRIVAL_INSIDE;
    write_function(id);
    update_twin(id);
}

UInt functions_find_unnamed(Addr address, UInt object, UInt buffer, Addr buffer_start)
{
    Unnamed *node = VG_(OSetGen_Lookup)(unnamed, &address);
    if (node && !node->is_gone)
        return node->function;
    if (!node) {
        node = VG_(OSetGen_AllocNode)(unnamed, sizeof *node);
        node->address = address;
        VG_(OSetGen_Insert)(unnamed, node);
    }
    HChar name[24];
    VG_(sprintf)(name, "0x%lx", address);
    UInt id = add(intern(name), object, JR_FUNCTION_JIT | JR_FUNCTION_UNNAMED, address);
    functions[id].is_provisional = !(functions[id].flags & JR_FUNCTION_SYNTHETIC);
    functions[id].was_provisional = functions[id].is_provisional;
    if (buffer && functions[id].is_provisional)
        borrow_name(id, buffer, buffer_start);
    node->is_gone = False;
    return node->function = id;
}

/* The lowest node in [*start, end), or NULL. Moves `*start` past it. */
static Unnamed *next_unnamed(Addr *start, Addr end)
{
    VG_(OSetGen_ResetIterAt)(unnamed, start);
    Unnamed *node = VG_(OSetGen_Next)(unnamed);
    if (!node || node->address >= end)
        return NULL;
    *start = node->address + 1;
    return node;
}

static void remove_unnamed(Unnamed *node)
{
    VG_(OSetGen_FreeNode)(unnamed, VG_(OSetGen_Remove)(unnamed, &node->address));
}

void functions_forget_unnamed(Addr start, Addr end)
{
    for (Unnamed *node; (node = next_unnamed(&start, end));) {
        if (!node->is_gone)
            remove_unnamed(node);
    }
}

void functions_mark_gone(Addr start, Addr end)
{
    for (Unnamed *node; (node = next_unnamed(&start, end));) {
        if (node->is_gone)
            remove_unnamed(node);
        else
            node->is_gone = True;
    }
}

static void name_late(UInt id, const HChar *name, Addr entry)
{
    if (functions[id].flags & JR_FUNCTION_SYNTHETIC)
        return;
    UInt named = functions_find(name, functions[id].object, JR_FUNCTION_JIT, entry);
    functions_add_entry(named, entry);
    functions[id].is_provisional = False;
    borrow_name(id, named, entry);
    signatures_note_late_name(functions[named].signature);
    late_names++;
    if (functions[id].patterns & PATTERNS_OF_MARKERS)
        patterns_note_late_name(name);
}

void functions_name_late(Addr start, Addr end, const HChar *name, Bool is_gone)
{
    Addr at = start;
    for (Unnamed *node; (node = next_unnamed(&at, end));) {
        if (node->is_gone == is_gone)
            name_late(node->function, name, start);
        /* Of several names for code that is gone, the last wins. */
        if (!is_gone)
            remove_unnamed(node);
    }
}

ULong functions_late_names(void)
{
    return late_names;
}

Bool functions_are_one(UInt a, UInt b)
{
    const UInt nameless = JR_FUNCTION_JIT | JR_FUNCTION_UNNAMED;
    return a && b &&
           (functions[a].same_as == functions[b].same_as ||
            (functions[a].flags == nameless && functions[b].flags == nameless));
}

JrKin functions_compare(void *context, uint32_t a, uint32_t b)
{
    (void)context;
    if (a != b && functions[a].is_provisional && functions[b].is_provisional)
        return JR_KIN_UNSURE;
    return functions[a].same_as == functions[b].same_as ? JR_KIN_SAME : JR_KIN_DISTINCT;
}
