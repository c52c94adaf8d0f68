/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trace file's format: the one definition that the encoder and the decoder share.
 * docs/format.md explains it. Released numbers never change; new ones may be added. */
#ifndef JITREG_TRACE_FORMAT_H
#define JITREG_TRACE_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#define JR_TRACE_MAGIC "\x89JITREG\n"

enum {
    JR_TRACE_VERSION = 2,
    JR_CHUNK_MAGIC = 0x4B4E4843,
    JR_CHUNK_MAX = 64 * 1024, /* a chunk with its header */
    JR_KEY_FRAMES_MAX = 256,  /* frames listed in a JR_RECORD_KEY */
    JR_TEXT_MAX = 20 * 1024,  /* one text in a record */
    JR_ARGUMENTS_MAX = 32,    /* of one call */
    JR_STRING_MAX = 256,      /* bytes that are kept of a JR_TYPE_STR */
};

/* Limits that writers keep and readers enforce. */
#define JR_FUNCTIONS_MAX (1U << 26)
#define JR_THREADS_MAX (1U << 24)
#define JR_STACKS_MAX (1U << 24)
#define JR_DEPTH_MAX (1U << 26)
#define JR_CONTEXTS_MAX (1U << 26)

typedef enum {
    JR_MODE_TRACE,
    JR_MODE_RING,
    JR_MODE_PROFILE,
    JR_MODE_SAMPLE,
    JR_MODE_BBV,
    JR_MODE_CODE,
} JrMode;

#define JR_MODE_LAST JR_MODE_CODE
#define JR_MODE_NAMES "trace", "ring", "profile", "sample", "bbv", "code"

typedef enum {
    JR_CLOCK_TIME,  /* nanoseconds */
    JR_CLOCK_INSTR, /* guest instructions */
    JR_CLOCK_CPU,   /* nanoseconds of processor time; sample mode only */
} JrClock;

/* Both headers are little-endian and free of padding, so their bytes are the file's bytes. */
typedef struct {
    char magic[8];
    uint16_t version;
    uint16_t header_size; /* the first chunk's offset */
    uint8_t mode;         /* JrMode */
    uint8_t clock;        /* JrClock */
    uint16_t machine;     /* as ELF's e_machine */
    uint64_t start_time;  /* when the clock read 0, in nanoseconds since 1970 */
    uint32_t pid;
    uint32_t checksum; /* of the bytes before it */
} JrFileHeader;

enum {
    JR_CHUNK_SEALED = 1,     /* `size` and `checksum` are valid */
    JR_CHUNK_HAS_FACTS = 2,  /* holds a record below JR_RECORD_FIRST_EVENT */
    JR_CHUNK_KIND_SHIFT = 4, /* the flags from this bit up are a JrChunkKind */
};

/* Readers skip the contents of chunks of other kinds. */
typedef enum {
    JR_CHUNK_OPERATIONS,
    JR_CHUNK_COMPRESSED, /* operations as one LZ4 block */
} JrChunkKind;

enum {
    JR_COMPRESSED_NEEDS = 2
};

typedef struct {
    uint32_t magic;
    uint32_t checksum; /* of the rest of the header and the operations */
    uint32_t sequence; /* counts from 0 */
    uint16_t size;     /* of the operations, as stored */
    uint8_t flags;
    uint8_t needs; /* a reader of an older format than this must refuse the file */
    uint64_t time; /* the clock before the first operation */
} JrChunkHeader;

_Static_assert(sizeof(JrFileHeader) == 32 && sizeof(JrChunkHeader) == 24, "headers have padding");

/* The four packed operations. Each is a little-endian number of SIZE bytes: from the lowest bit up
 * a tag of TAG_BITS, a step of the clock of STEP_BITS and, for an entry, the function. */
enum {
    JR_EXIT1_TAG = 1,
    JR_EXIT1_TAG_BITS = 1,
    JR_EXIT1_STEP_BITS = 7,
    JR_EXIT1_SIZE = 1,

    JR_ENTER3_TAG = 2,
    JR_ENTER3_TAG_BITS = 2,
    JR_ENTER3_STEP_BITS = 8,
    JR_ENTER3_FUNCTION_BITS = 14,
    JR_ENTER3_SIZE = 3,

    JR_ENTER5_TAG = 4,
    JR_ENTER5_TAG_BITS = 3,
    JR_ENTER5_STEP_BITS = 15,
    JR_ENTER5_FUNCTION_BITS = 22,
    JR_ENTER5_SIZE = 5,

    JR_EXIT2_TAG = 8,
    JR_EXIT2_TAG_BITS = 4,
    JR_EXIT2_STEP_BITS = 12,
    JR_EXIT2_SIZE = 2,
};

/* The other operations: one byte, then varints. */
typedef enum {
    JR_OP_NONE = 0x00,    /* ends the operations of an unsealed chunk */
    JR_OP_RECORD = 0x10,  /* kind, size, and that many bytes */
    JR_OP_STEP = 0x20,    /* step */
    JR_OP_ENTER = 0x30,   /* step, function */
    JR_OP_EXIT = 0x40,    /* step */
    JR_OP_JUMP = 0x50,    /* step, function: the top frame ends and this one takes its place */
    JR_OP_INHERIT = 0x60, /* function: a frame that was entered before the recording saw it */
    JR_OP_SWITCH = 0x70,  /* step, thread, stack */
    JR_OP_PAUSE = 0x80,   /* step, JrPause, system call number */
} JrOp;

/* Why the current thread stops running. */
typedef enum {
    JR_PAUSE_TURN,    /* it could run, but Valgrind runs one thread at a time */
    JR_PAUSE_SYSCALL, /* it is in a system call that may block */
    JR_PAUSE_ENDED,   /* it has ended */
} JrPause;

/* A record's fields are varints, or texts (a varint size and the bytes), in the order given.
 * Readers skip unknown kinds and surplus fields, and take missing ones as 0 or empty. Where
 * skipping would make a figure wrong, the writer sets its chunk's `needs`. */
typedef enum {
    /* Facts describe the whole trace, wherever they stand. */
    JR_RECORD_INFO = 1,        /* text key, text value */
    JR_RECORD_FUNCTION = 2,    /* id, flags, address, object, file, line, text name */
    JR_RECORD_PATH = 3,        /* id, text: the name of an object or source file */
    JR_RECORD_THREAD = 4,      /* thread, the kernel's id for it, text name */
    JR_RECORD_END = 5,         /* JrEnd, detail */
    JR_RECORD_CONTEXT = 6,     /* id, parent, function */
    JR_RECORD_ARRIVAL = 7,     /* function id, JR_ARRIVAL_* */
    JR_RECORD_COUNTER = 8,     /* id, text name: a cost other than the clock */
    JR_RECORD_CALL_LINES = 16, /* id, data: a file and a line for each caller, innermost first */

    /* Events happen at the clock's current value, on the current thread. */
    JR_RECORD_FIRST_EVENT = 32,
    JR_RECORD_KEY = 32,      /* depth, count, then count functions, outermost first */
    JR_RECORD_MARK = 33,     /* text */
    JR_RECORD_CODE = 34,     /* JrCodeChange, start, size, old start, text name */
    JR_RECORD_START = 35,    /* collection begins */
    JR_RECORD_STOP = 36,     /* collection stops */
    JR_RECORD_DROP = 37,     /* stack: it is abandoned, and its number may be used again */
    JR_RECORD_COST = 38,     /* thread, context, calls, self, waited, shortest, longest,
                                whole calls, their total */
    JR_RECORD_SAMPLE = 39,   /* thread, context, weight, flags, file, line, resident KiB,
                                the id of its CALL_LINES */
    JR_RECORD_CONTINUE = 40, /* the next inherited frame is a call that goes on in other code */
    JR_RECORD_CUT = 41,      /* the top frame is about to end without having returned */
    JR_RECORD_CHARGE = 42,   /* counter, amount */
    JR_RECORD_ARGUMENT = 43, /* index, count, JrType, bits, JrValueState, data: of the next entry */
    JR_RECORD_RESULT = 44,   /* the same, of the next exit */

    /* Code mode; see code_items.h. A record names only ids that earlier ones have defined. */
    JR_RECORD_OBJECT = 64,       /* id, path, size, fingerprint */
    JR_RECORD_INLINED = 65,      /* id, outer, file, line, text name */
    JR_RECORD_BODY = 66,         /* id, function, start, size, checksum, object, offset, bias */
    JR_RECORD_BYTES = 67,        /* body, offset, data */
    JR_RECORD_INSTRUCTIONS = 68, /* body, index of the first, count, data */
    JR_RECORD_COUNTS = 69,       /* thread, body, calls of it, data */
    JR_RECORD_CALLS = 70,        /* thread, body, index, address, function, JR_CALLS_*, count */
    JR_RECORD_EMITTER = 71,      /* id, caller, function */
    JR_RECORD_EMITTED = 72,      /* body, index, data */
} JrRecordKind;

enum {
    JR_FUNCTION_JIT = 1,       /* generated code */
    JR_FUNCTION_UNNAMED = 2,   /* no symbol covers it; its name is made from its address */
    JR_FUNCTION_LOGICAL = 4,   /* from JITREG_ENTER */
    JR_FUNCTION_SYNTHETIC = 8, /* a marker such as <partial> */
    JR_FUNCTION_STATIC = 16,   /* its file tells it from others of its name */
};

/* How control comes to a function id that stood for one address while names were not known. */
enum {
    JR_ARRIVAL_INSIDE = 1, /* past the function's entry, so that a jump there is no call */
    JR_ARRIVAL_NESTED =
        2, /* by a jump, on top of the jumper's frame, which it may yet be part of */
};

enum {
    JR_SAMPLE_BLOCKED = 1
};

typedef enum {
    JR_TYPE_VOID,
    JR_TYPE_I32,
    JR_TYPE_I64,
    JR_TYPE_U32,
    JR_TYPE_U64,
    JR_TYPE_F32,
    JR_TYPE_F64,
    JR_TYPE_PTR,
    JR_TYPE_STR,
} JrType;

#define JR_TYPE_NAMES "void", "i32", "i64", "u32", "u64", "f32", "f64", "ptr", "str"

typedef enum {
    JR_VALUE_WHOLE,
    JR_VALUE_UNREADABLE,  /* its word of the stack could not be read */
    JR_VALUE_LONGER,      /* a string goes on past what is kept */
    JR_VALUE_BAD_POINTER, /* a string's next byte, which may be its first, could not be read */
} JrValueState;

typedef enum {
    JR_CODE_ADDED,
    JR_CODE_RETIRED,
    JR_CODE_MOVED,
} JrCodeChange;

typedef enum {
    JR_END_EXIT,     /* detail: the exit status */
    JR_END_SIGNAL,   /* detail: the signal */
    JR_END_EXEC,     /* withdrawn by any later event, as the call may fail */
    JR_END_SNAPSHOT, /* detail: its number */
    JR_END_LIMIT,    /* the size limit stopped the recording */
    JR_END_ERROR,    /* a write failed; detail: errno, or a JrError */
} JrEnd;

/* Causes of JR_END_ERROR that have no errno. */
typedef enum {
    JR_ERROR_IN_USE = 1000,
    JR_ERROR_TRUNCATED,
    JR_ERROR_REMOVED,
    JR_ERROR_CHANGED,
} JrError;

/* NULL unless `error` is a JrError. */
static inline const char *jr_error_text(uint64_t error)
{
    static const char *const texts[] = {
        "Another recording is writing to it", "Something has truncated the file",
        "Something has removed the file", "Something has changed the file"};
    uint64_t index = error - JR_ERROR_IN_USE;
    return index < sizeof texts / sizeof *texts ? texts[index] : NULL;
}

/* The checksum of both headers. */
uint32_t jr_trace_checksum(const void *bytes, size_t size);

#endif
