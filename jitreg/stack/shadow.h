/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The shadow stack: control transfers go in, and well-nested entries and exits come out.
 *
 * Each machine stack has a shadow stack of its own, and stack pointers are compared only within
 * one. docs/design.md gives the rules. Guest memory is read only when the stack pointer leaps, and
 * nothing in it, nor any sequence of transfers, can break the nesting. When memory or a limit runs
 * out, calls go untracked. */
#ifndef JITREG_STACK_SHADOW_H
#define JITREG_STACK_SHADOW_H

#include <stdint.h>

#include "jitreg/base/alloc.h"
#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"

enum {
    JR_SHADOW_DEPTH_MAX = 1 << 23,
    JR_SHADOW_FIBRES_MAX = 1 << 16, /* past it, the half that ran longest ago is dropped */
    JR_SHADOW_PAGE = 4096,
};

/* Bases from here up belong to frames that no stack pointer ends. */
#define JR_SHADOW_ENDLESS (UINT64_MAX - 2)

typedef enum {
    JR_FRAME_CALLED,
    JR_FRAME_JUMPED, /* entered by a jump from a function whose own frame is still there */
    JR_FRAME_LOGICAL,
    JR_FRAME_BRIDGE, /* begins a segment. It is otherwise all zeros, so nothing is plain on it */
} JrFrameKind;

typedef struct {
    uint64_t base;           /* the stack pointer before the call, and after the return */
    uint64_t return_address; /* 0 if unknown; a logical frame keeps its function here */
    uint32_t code;           /* the function whose instructions run; 0 in a linker stub */
    uint8_t kind;            /* JrFrameKind */
    /* The rest belongs to the listener. */
    uint8_t marks;
    uint32_t shown;
    uint32_t level;
    uint64_t resume;
    uint64_t time;
    uint64_t data;
} JrFrame;

/* Frames that a function has called with its stack pointer somewhere else. */
typedef struct {
    size_t bridge; /* an index into the frames */
    uint64_t from; /* the function's stack pointer before */
    uint64_t high; /* and at its latest call */
    bool is_shift; /* see jr_shadow_shift */
} JrSegment;

typedef struct JrFlow JrFlow;
typedef struct JrStack JrStack;

/* See shadow_shelf.h. */
typedef struct {
    JrStack *newest;
    JrStack *oldest;
    size_t count;
    JrMap by_seal;
} JrShelf;

typedef struct {
    bool is_on;
    JrStack *newer, *older;
    JrStack *newer_twin, *older_twin; /* with the same seal */
} JrShelved;

struct JrStack {
    JrFrame *top;       /* frames[0] is a sentinel, all zeros but for its base */
    JrFrame *quick_end; /* calls may take the quick way while `top` is below it */
    JrFrame *frames;
    size_t capacity;
    uint64_t low;  /* a thread's own stack: its bounds. A fibre: where it was left... */
    uint64_t high; /* ...and its outermost frame's base */
    bool is_fibre;
    bool shares;       /* others use its memory while it is suspended */
    bool is_remnant;   /* split from another stack, and not run since */
    bool is_doubtful;  /* it may have been mistaken for another with the same frames */
    uint64_t left_at;  /* the stack pointer when it was left, or a signal stack was entered */
    uint64_t seal;     /* of its innermost words when it was left */
    JrFlow *user;      /* the thread that is on it, if any */
    uint64_t last_run; /* orders fibres by when they were left */
    size_t alternate;  /* index of the first frame on a signal stack, or 0 */
    uint64_t alternate_low;
    uint64_t alternate_high;
    JrSegment *segments; /* outermost first, and all beneath `alternate` */
    size_t segment_count;
    size_t segment_capacity;
    JrShelved shelved;
    /* The listener's. */
    void *data;
    uint64_t stamp;
};

/* One thread's place. */
struct JrFlow {
    JrStack *stack;
    JrStack *own;
    uint64_t pivot_from; /* the stack pointer before a load that is not yet explained, or 0 */
    bool has_shifted;    /* it was no load but a shift */
};

typedef enum {
    JR_AT_ENTRY,   /* a function's first instruction */
    JR_AT_INSIDE,  /* a later one */
    JR_AT_UNKNOWN, /* generated code without a name, so that its bounds are unknown */
    JR_AT_OPAQUE,  /* other code with unknown bounds; a jump to it is no transition */
} JrAt;

/* What lies at an address. Function 0 is a linker stub, which leaves no trace. */
typedef struct {
    uint32_t function;
    uint16_t at; /* JrAt */
    /* An entry at which a jump from the function itself is a new call. Generated code has none, as
     * one function may be many blocks of one name. */
    bool restarts;
} JrCodePlace;

typedef enum {
    JR_KIN_DISTINCT,
    JR_KIN_SAME,
    JR_KIN_UNSURE, /* both lack names, which may yet come and show them to be one */
} JrKin;

typedef struct {
    /* `stack->top` was pushed. If not `is_call`, control came to the middle of its function. */
    void (*entered)(void *context, JrStack *stack, bool is_call);
    /* `stack->top` is about to be popped. */
    void (*leaving)(void *context, JrStack *stack);
    /* Likewise, but it has not returned, and may go on in another stack. */
    void (*parting)(void *context, JrStack *stack);
    /* A tail call has changed `stack->top->code` from `old`. */
    void (*replaced)(void *context, JrStack *stack, uint32_t old, bool is_call);
    /* `flow->stack` has changed. */
    void (*switched)(void *context, JrFlow *flow);
    /* The stack is about to be freed or renewed with the frames that it has. No thread is on it. */
    void (*dropping)(void *context, JrStack *stack);
    /* The stack is new to the listener, but has frames, whose members for it are stale. */
    void (*renewed)(void *context, JrStack *stack);
    /* Compares two different non-zero ids. */
    JrKin (*compare)(void *context, uint32_t a, uint32_t b);
    /* Whether a compiler made the function ahead of time, so that it returns where it was called.
     */
    bool (*is_compiled)(void *context, uint32_t function);
    /* The JR_SHADOW_PAGE bytes of the guest at a multiple of that, or NULL if they are unreadable.
     */
    const uint8_t *(*page)(void *context, uint64_t address);
    /* The function that stands for callers that cannot be known. */
    uint32_t (*unknown)(void *context);
    void *context;
} JrShadowListener;

/* Set the first three members and zero the rest. */
typedef struct {
    const JrAllocator *allocator;
    JrShadowListener listener;
    uint64_t link_size; /* bytes that a call pushes: 8 on amd64, 0 on arm64 */
    JrStack **fibres;   /* sorted by `high` */
    size_t fibre_count;
    size_t fibre_capacity;
    JrShelf shelf;
    uint64_t switches;
    bool saw_sharing;  /* a stack has been copied out and in */
    bool was_too_deep; /* whether each limit was ever passed */
    bool had_too_many_fibres;
    /* The owner may set it. A jump of JR_KIN_UNSURE with more on the stack than at the call then
     * begins a frame, as one to another function does, and does not replace the callee's. */
    bool nests_unsure;
} JrShadow;

/* Gives a thread an empty stack within [low, high]. False when memory runs out. */
bool jr_shadow_start(JrShadow *shadow, JrFlow *flow, uint64_t low, uint64_t high);
/* Drops the thread's own stack and the one that it is on. */
void jr_shadow_end(JrShadow *shadow, JrFlow *flow);
/* Drops the fibres that are left once all threads have ended. */
void jr_shadow_free(JrShadow *shadow);

/* Each `sp` is the stack pointer once the instruction is done. */
void jr_shadow_call(JrShadow *shadow, JrFlow *flow, uint64_t sp, uint64_t return_address,
                    JrCodePlace place);
void jr_shadow_return(JrShadow *shadow, JrFlow *flow, uint64_t sp, uint64_t target,
                      JrCodePlace place);
/* Also for a thread's first instruction, and for the one after a signal handler's return. */
void jr_shadow_jump(JrShadow *shadow, JrFlow *flow, uint64_t sp, uint64_t target,
                    JrCodePlace place);

/* The stack pointer was loaded from somewhere other than itself or the frame pointer. The next
 * transfer shows whether that was an alloca, a longjmp or a change of stack. */
void jr_shadow_pivot(JrFlow *flow, uint64_t old_sp, uint64_t new_sp);

/* A computed amount, perhaps 0, was added to the stack pointer, and a call follows. Coroutines that
 * share a stack switch so: the call copies another's frames in. */
void jr_shadow_shift(JrFlow *flow, uint64_t old_sp);

typedef struct {
    uint64_t interrupted_sp;
    uint64_t sp; /* in the handler */
    uint64_t return_address;
    uint32_t handler;
    uint64_t alternate_low; /* the signal stack, if the handler is on it; else both 0 */
    uint64_t alternate_high;
} JrSignal;

void jr_shadow_signal(JrShadow *shadow, JrFlow *flow, const JrSignal *signal);

/* A logical frame lasts until it is left, or until the machine frame that entered it ends. Leaving
 * is refused unless that machine frame is the innermost. */
bool jr_shadow_enter_logical(JrShadow *shadow, JrFlow *flow, uint64_t sp, uint32_t function);
bool jr_shadow_leave_logical(JrShadow *shadow, JrFlow *flow, uint64_t sp);

/* Between these two, the running function's frame is set aside, so that logical frames can be
 * entered and left for its caller. Stepping out is false, and does nothing, if there is no caller.
 */
bool jr_shadow_step_out(JrShadow *shadow, JrFlow *flow, uint64_t sp, JrFrame *aside);
void jr_shadow_step_in(JrShadow *shadow, JrFlow *flow, const JrFrame *aside);

static inline uint32_t jr_frame_function(const JrFrame *frame)
{
    return frame->kind == JR_FRAME_LOGICAL ? (uint32_t)frame->return_address : frame->code;
}

/* The common cases, which a caller may handle itself. If one of these tests holds, the transfer
 * does no more than push a frame, pop a frame, or nothing at all. */
static inline bool jr_stack_call_is_plain(const JrStack *stack, uint64_t sp)
{
    /* On amd64 `sp` is 8 below the new base, which must be lower than the caller's. */
    return JR_LIKELY(stack->top < stack->quick_end) && JR_LIKELY(sp + sizeof sp < stack->top->base);
}

static inline JrFrame *jr_stack_push_plain(JrStack *stack, uint64_t base, uint64_t return_address,
                                           uint32_t function, uint64_t resume)
{
    JrFrame *frame = ++stack->top;
    frame->base = base;
    frame->return_address = return_address;
    frame->code = function;
    frame->kind = JR_FRAME_CALLED;
    frame->marks = 0;
    frame->resume = resume;
    return frame;
}

static inline bool jr_stack_return_is_plain(const JrStack *stack, uint64_t sp, uint64_t target)
{
    return JR_LIKELY(stack->top->base == sp) && JR_LIKELY(stack->top->return_address == target);
}

static inline bool jr_stack_jump_is_plain(const JrStack *stack, uint64_t sp, JrCodePlace place)
{
    const JrFrame *top = stack->top;
    return top->code == place.function && !place.restarts && sp < top->base &&
           top < stack->quick_end;
}

/* For a jump that is not plain. `base` is `sp` plus the link size. If this holds, the jump does no
 * more than replace the top frame's code. */
static inline bool jr_stack_jump_is_tail_call(const JrStack *stack, uint64_t base, uint64_t target,
                                              JrCodePlace place)
{
    const JrFrame *top = stack->top;
    return top->base == base && place.at == JR_AT_ENTRY && place.function &&
           top->kind == JR_FRAME_CALLED && top->return_address != target && top < stack->quick_end;
}

#endif
