/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The arm64 part of chain_links.S. The amd64 part says what each link is for. */

.macro go how
    ldr x16, [x0], 8
    \how x16
.endm

    .balign 4
c_jump:
    .cfi_startproc
    stp x19, x30, [sp, -48]!
    .cfi_adjust_cfa_offset 48
    .cfi_offset x30, -40
    adr x19, 1f
    go br
1:  ldp x19, x30, [sp], 48
    .cfi_adjust_cfa_offset -48
    .cfi_restore x30
    ret
    .cfi_endproc
    .size c_jump, . - c_jump

piece trace
    sub sp, sp, 64
    go blr
    add sp, sp, 64
    br x19
end trace

piece frameless
    sub sp, sp, 208
    stp x30, x29, [sp, 8]
    mov x29, 12345
    go blr
    ldp x30, x29, [sp, 8]
    add sp, sp, 208
    ret
end frameless

piece huge
    sub sp, sp, 20480
    str x30, [sp]
    go blr
    ldr x30, [sp]
    add sp, sp, 20480
    ret
end huge

/* The record is neither at the top of the frame nor at its bottom. */
piece framed
    sub sp, sp, 96
    stp x29, x30, [sp, 32]
    add x29, sp, 32
    go blr
    ldp x29, x30, [sp, 32]
    add sp, sp, 96
    ret
end framed

piece decoy
    stp x29, x30, [sp, -16]!
    sub sp, sp, 32
    mov x29, sp
    go blr
    add sp, sp, 32
    ldp x29, x30, [sp], 16
    ret
end decoy

piece forgery
    str x30, [sp, -16]!
    adr x30, .
    stp x29, x30, [sp, -16]!
    mov x29, sp
    go blr
    ldr x29, [sp], 16
    ldr x30, [sp], 16
    ret
end forgery

piece alloca
    stp x19, x30, [sp, -16]!
    mov x19, sp
    and x1, x0, 0x70
    add x1, x1, 96
    sub sp, sp, x1
    go blr
    mov sp, x19
    ldp x19, x30, [sp], 16
    ret
end alloca

piece tail
    go br
end tail

piece twice
    str x30, [sp, -16]!
    bl 1f
    ldr x30, [sp], 16
    ret
1:  str x30, [sp, -32]!
    go blr
    ldr x30, [sp], 32
    ret
end twice

piece uncalled
    stp x29, x30, [sp, -16]!
    mov x29, sp
    adr x30, 2f
    b 1f
2:  ldp x29, x30, [sp], 16
    ret
1:  stp x29, x30, [sp, -16]!
    mov x29, sp
    go blr
    ldp x29, x30, [sp], 16
    ret
end uncalled

piece adapter
    sub sp, sp, 32
    stp x29, x30, [sp, -16]!
    mov x29, sp
    go blr
    ldp x29, x30, [sp], 48
    ret
end adapter

piece catch
    stp x19, x30, [sp, -16]!
    mov x19, sp
    bl 1f
    brk 0
1:  str x30, [sp, -16]!
    bl 2f
    brk 0
2:  mov sp, x19
    sub sp, sp, 64
    go blr
    add sp, sp, 64
    ldp x19, x30, [sp], 16
    ret
end catch

piece switch
    stp x19, x30, [sp, -16]!
    mov x19, sp
    ldr x1, [x0], 8
    mov sp, x1
    go blr
    mov sp, x19
    ldp x19, x30, [sp], 16
    ret
end switch

piece fault
    str x30, [sp, -48]!
    bl 1f
    mov x1, 0
    str w1, [x1]
1:  ret
end fault

piece hasty_switch
    stp x19, x30, [sp, -16]!
    mov x19, sp
    ldp x1, x16, [x0], 16
    mov sp, x1
    blr x16
    mov sp, x19
    ldp x19, x30, [sp], 16
    ret
end hasty_switch
