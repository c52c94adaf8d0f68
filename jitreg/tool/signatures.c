/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/tool/signatures.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "jitreg/base/glob.h"

enum {
    SIGNATURES_MAX = 255
};

typedef struct {
    const HChar *argument;
    const HChar *glob;
    JrSignature signature;
    Bool matched;
    Bool was_late;
} Choice;

UInt signatures_given;

static Choice choices[1 + SIGNATURES_MAX];

Bool signatures_parse(const HChar *argument)
{
    const HChar *text = NULL;
    if (!VG_STR_CLO(argument, "--values", text))
        return False;
    if (signatures_given == SIGNATURES_MAX)
        VG_(fmsg_bad_option)(argument, "It can be given at most %d times.\n", SIGNATURES_MAX);
    HChar *glob = VG_(strdup)("jitreg.signature", text);
    HChar *colon = VG_(strrchr)(glob, ':');
    if (!colon || colon == glob || !colon[1])
        VG_(fmsg_bad_option)(argument, "Give a pattern and a signature, such as 'fib:i32->i64'.\n");
    *colon = '\0';
    Choice *choice = &choices[++signatures_given];
    *choice = (Choice){.argument = argument, .glob = glob};
    size_t offset = 0;
    const char *problem = jr_signature_parse(colon + 1, &choice->signature, &offset);
    if (problem && colon[1 + offset])
        VG_(fmsg_bad_option)(argument, "The signature is wrong at '%s'. %s\n", colon + 1 + offset,
                             problem);
    else if (problem)
        VG_(fmsg_bad_option)(argument, "The signature lacks a type at its end. %s\n", problem);
    return True;
}

UInt signatures_match(const HChar *function)
{
    UInt first = 0;
    for (UInt number = signatures_given; number; number--) {
        if (jr_glob_match_function(choices[number].glob, function)) {
            choices[number].matched = True;
            first = number;
        }
    }
    return first;
}

const JrSignature *signatures_get(UInt number)
{
    return &choices[number].signature;
}

void signatures_note_late_name(UInt number)
{
    choices[number].was_late = True;
}

void signatures_warn(void)
{
    for (const Choice *choice = choices + 1; choice <= choices + signatures_given; choice++) {
        if (!choice->matched)
            VG_(umsg)("Warning: %s matched nothing.\n", choice->argument);
        else if (choice->was_late)
            VG_(umsg)("Warning: %s matched code that had run before it was named; those calls "
                      "have no values.\n",
                      choice->argument);
    }
}
