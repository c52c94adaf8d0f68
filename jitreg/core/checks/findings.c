/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/checks/findings.h"

#include "pub_core_vki.h"

#include "pub_core_errormgr.h"
#include "pub_core_libcassert.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_machine.h"
#include "pub_core_mallocfree.h"
#include "pub_core_options.h"
#include "pub_core_threadstate.h"
#include "pub_core_tooliface.h"

#include "jitreg/base/map.h"
#include "jitreg/cache/digest.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/names/lookup.h"
#include "jitreg/core/unwind/arch.h"

/* Our kinds of error and of suppression are numbered from here, above those of any tool. */
enum {
    FINDING_BASE = 0x4A520000
};

static const HChar *const finding_names[JR_FINDING_KINDS] = {"JitStale", "JitRegister",
                                                             "JitAlignment"};

static bool findings_are_expected;
static VgNeeds findings_tool_needs; /* as the tool stated them, once findings are expected */
static VgToolInterface findings_tool;
static bool findings_tool_has_errors;
static JrMap findings_printed; /* their places */

/* ---- Lines ---- */

static void finding_count_char(HChar c, void *size)
{
    (void)c;
    ++*(SizeT *)size;
}

void jr_finding_add(JrFinding *finding, ExeContext *stack, const HChar *format, ...)
{
    vg_assert(finding->count < JR_FINDING_LINES_MAX);
    SizeT size = 1;
    va_list values;
    va_start(values, format);
    VG_(vcbprintf)(finding_count_char, &size, format, values);
    va_end(values);
    HChar *text = VG_(malloc)("jitreg.finding", size);
    va_start(values, format);
    VG_(vsprintf)(text, format, values);
    va_end(values);
    finding->lines[finding->count].text = text;
    finding->lines[finding->count++].stack = stack;
}

static void finding_free(JrFinding *finding)
{
    while (!finding->is_kept && finding->count > 0)
        VG_(free)(finding->lines[--finding->count].text);
}

static void finding_print_from(const JrFinding *finding, UInt first)
{
    for (UInt i = first; i < finding->count; i++) {
        if (VG_(clo_xml))
            VG_(printf_xml)("  <auxwhat>%pS</auxwhat>\n", finding->lines[i].text);
        else
            VG_(umsg)(" %s\n", finding->lines[i].text);
        if (finding->lines[i].stack)
            VG_(pp_ExeContext)(finding->lines[i].stack);
    }
}

void jr_finding_print_aside(JrFinding *finding)
{
    finding_print_from(finding, 0);
    finding_free(finding);
}

const HChar *jr_findings_function(Addr a)
{
    const HChar *name = NULL;
    return VG_(get_fnname)(VG_(current_DiEpoch)(), a, &name) ? name : "code with no name";
}

/* ---- Stacks ---- */

JrRegisters jr_findings_registers(ThreadId tid)
{
    UnwindStartRegs registers = {0};
    VG_(get_UnwindStartRegs)(&registers, tid);
    return jr_arch_from_start(&registers);
}

JrRegisters jr_findings_before_call(JrRegisters after, Addr pc)
{
    /* With the link that the call has set, its maker would be taken for its own caller. */
    return (JrRegisters){.pc = pc, .sp = after.sp + JR_LINK_SIZE, .fp = after.fp, .is_exact = true};
}

static void findings_put(ThreadId tid, PtrdiffT offset, Addr value)
{
    VG_(set_shadow_regs_area)(tid, 0, offset, sizeof value, (const UChar *)&value);
}

/* Valgrind takes an error's stack from the thread's registers. Gives those that it had. */
static JrRegisters findings_swap(ThreadId tid, JrRegisters place)
{
    JrRegisters old = jr_findings_registers(tid);
    VG_(set_IP)(tid, (Addr)place.pc);
    findings_put(tid, JR_OFFSET_SP, (Addr)place.sp);
    findings_put(tid, JR_OFFSET_FP, (Addr)place.fp);
    if (!JR_LINK_SIZE)
        findings_put(tid, JR_OFFSET_LR, (Addr)place.lr);
    return old;
}

ExeContext *jr_findings_stack(ThreadId tid, JrRegisters place)
{
    JrRegisters old = findings_swap(tid, place);
    ExeContext *stack = VG_(am_is_valid_for_client)((Addr)place.sp, 1, VKI_PROT_READ)
                            ? VG_(record_ExeContext)(tid, 0)
                            : VG_(record_depth_1_ExeContext)(tid, 0);
    findings_swap(tid, old);
    return stack;
}

void jr_finding_report(JrFinding *finding, JrRegisters place)
{
    ThreadId tid = VG_(get_running_tid)();
    const HChar *headline = finding->lines[0].text;
    finding->place = jr_digest(jr_digest_word(jr_digest_word(0, place.pc), finding->caller),
                               headline, VG_(strlen)(headline));
    if (jr_map_get(&findings_printed, finding->place)) {
        finding_free(finding);
        return;
    }
    JrRegisters old = findings_swap(tid, place);
    jr_lookup_lend_name((Addr)place.pc, finding->old_name);
    VG_(maybe_record_error)(tid, (ErrorKind)(FINDING_BASE + finding->kind), (Addr)place.pc, NULL,
                            finding);
    jr_lookup_lend_name(0, NULL);
    findings_swap(tid, old);
    finding_free(finding);
}

/* ---- What Valgrind asks of a tool with errors. Those that are not ours go on to the tool. ---- */

static JrFinding *finding_of(const Error *error)
{
    return VG_(get_error_kind)(error) >= FINDING_BASE ? VG_(get_error_extra)(error) : NULL;
}

static bool finding_is_ours(const Supp *suppression)
{
    return VG_(get_supp_kind)(suppression) >= FINDING_BASE;
}

static Bool finding_equal(VgRes resolution, const Error *a, const Error *b)
{
    if (!finding_of(a))
        return findings_tool.tool_eq_Error(resolution, a, b);
    return VG_STREQ(finding_of(a)->lines[0].text, finding_of(b)->lines[0].text);
}

static void finding_before_print(const Error *error)
{
    if (!finding_of(error))
        findings_tool.tool_before_pp_Error(error);
}

static void finding_print(const Error *error)
{
    const JrFinding *finding = finding_of(error);
    if (!finding) {
        findings_tool.tool_pp_Error(error);
        return;
    }
    if (VG_(clo_xml))
        VG_(printf_xml)("  <kind>%s</kind>\n  <what>%pS</what>\n", finding_names[finding->kind],
                        finding->lines[0].text);
    else
        VG_(umsg)("%s\n", finding->lines[0].text);
    jr_lookup_lend_name(VG_(get_error_address)(error), finding->old_name);
    VG_(pp_ExeContext)(VG_(get_error_where)(error));
    finding_print_from(finding, 1);
    /* The first time, a suppression may follow, and the reporter takes the name back. */
    if (jr_map_get(&findings_printed, finding->place))
        jr_lookup_lend_name(0, NULL);
    jr_map_put(&findings_printed, &jr_core_allocator, finding->place, 1);
}

/* The error is new. Valgrind copies as many bytes as this gives. */
static UInt finding_keep(const Error *error)
{
    JrFinding *finding = finding_of(error);
    if (!finding)
        return findings_tool.tool_update_extra(error);
    finding->is_kept = true;
    if (finding->old_name)
        finding->old_name = VG_(strdup)("jitreg.finding", finding->old_name);
    return sizeof *finding;
}

static Bool finding_recognise(const HChar *name, Supp *suppression)
{
    for (Int kind = 0; kind < JR_FINDING_KINDS; kind++) {
        if (VG_STREQ(name, finding_names[kind])) {
            VG_(set_supp_kind)(suppression, FINDING_BASE + kind);
            return True;
        }
    }
    return findings_tool_has_errors && findings_tool.tool_recognised_suppression(name, suppression);
}

static Bool finding_read_extra(Int fd, HChar **line, SizeT *size, Int *number, Supp *suppression)
{
    return !findings_tool_has_errors || finding_is_ours(suppression) ||
           findings_tool.tool_read_extra_suppression_info(fd, line, size, number, suppression);
}

static Bool finding_matches(const Error *error, const Supp *suppression)
{
    if (finding_of(error) || finding_is_ours(suppression))
        return VG_(get_error_kind)(error) == VG_(get_supp_kind)(suppression);
    return findings_tool.tool_error_matches_suppression(error, suppression);
}

static const HChar *finding_name(const Error *error)
{
    const JrFinding *finding = finding_of(error);
    return finding ? finding_names[finding->kind] : findings_tool.tool_get_error_name(error);
}

static SizeT finding_write_extra(const Error *error, HChar *text, Int size)
{
    text[0] = '\0';
    return finding_of(error) ? 0 : findings_tool.tool_get_extra_suppression_info(error, text, size);
}

static SizeT finding_write_use(const Supp *suppression, HChar *text, Int size)
{
    text[0] = '\0';
    if (finding_is_ours(suppression))
        return 0;
    return findings_tool.tool_print_extra_suppression_use(suppression, text, size);
}

static void finding_count_use(const Error *error, const Supp *suppression)
{
    if (!finding_is_ours(suppression))
        findings_tool.tool_update_extra_suppression_use(error, suppression);
}

void jr_findings_expect(bool yes)
{
    if (!findings_are_expected)
        findings_tool_needs = VG_(needs);
    findings_are_expected = yes;
    VG_(needs).tool_errors = yes || findings_tool_needs.tool_errors;
    VG_(needs).xml_output = yes || findings_tool_needs.xml_output;
}

void jr_findings_start(void)
{
    if (!VG_(needs).tool_errors)
        return;
    findings_tool = VG_(tdict);
    findings_tool_has_errors = findings_tool.tool_pp_Error != NULL;
    VG_(needs_tool_errors)(finding_equal, finding_before_print, finding_print,
                           !findings_tool_has_errors ||
                               findings_tool.tool_show_ThreadIDs_for_errors,
                           finding_keep, finding_recognise, finding_read_extra, finding_matches,
                           finding_name, finding_write_extra, finding_write_use, finding_count_use);
}
