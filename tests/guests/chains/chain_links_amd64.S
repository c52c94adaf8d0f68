/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The amd64 part of chain_links.S. */

.macro go how
    mov (%rdi), %rax
    add $8, %rdi
    \how *%rax
.endm

/* An interpreter: it keeps its frame, and jumps to a link "trace", which jumps back. */
c_jump:
    .cfi_startproc
    push %rbx
    .cfi_adjust_cfa_offset 8
    sub $32, %rsp
    .cfi_adjust_cfa_offset 32
    lea 1f(%rip), %rbx
    sub $16, %rsp /* which its unwind data misses, as in LuaJIT */
    go jmp
1:  add $48, %rsp
    .cfi_adjust_cfa_offset -32
    pop %rbx
    .cfi_adjust_cfa_offset -8
    ret
    .cfi_endproc
    .size c_jump, . - c_jump

piece trace
    sub $64, %rsp
    go call
    add $64, %rsp
    jmp *%rbx
end trace

/* It leaves most of its frame as it found it, and uses the frame pointer for a number. */
piece frameless
    sub $200, %rsp
    mov %rbp, (%rsp)
    mov $12345, %ebp
    go call
    mov (%rsp), %rbp
    add $200, %rsp
    ret
end frameless

piece huge
    sub $20008, %rsp
    go call
    add $20008, %rsp
    ret
end huge

piece framed
    push %rbp
    mov %rsp, %rbp
    sub $48, %rsp
    go call
    leave
    ret
end framed

/* The frame pointer points at whatever earlier calls left on the stack. */
piece decoy
    push %rbp
    sub $16, %rsp
    mov %rsp, %rbp
    sub $32, %rsp
    go call
    add $48, %rsp
    pop %rbp
    ret
end decoy

/* What looks like a frame record holds a code address that is no return address. */
piece forgery
    lea 0(%rip), %rax
    push %rax
    push %rbp
    mov %rsp, %rbp
    push %rax
    go call
    leave
    pop %rax
    ret
end forgery

piece alloca
    push %rbx
    mov %rsp, %rbx
    mov %edi, %eax
    and $0x78, %eax
    add $100, %eax
    sub %rax, %rsp
    and $-16, %rsp
    go call
    mov %rbx, %rsp
    pop %rbx
    ret
end alloca

piece tail
    go jmp
end tail

/* Two frames, joined by a call that VEX chases. */
piece twice
    push %rax
    call 1f
    pop %rax
    ret
1:  sub $24, %rsp
    go call
    add $24, %rsp
    ret
end twice

/* Two frames with records, joined as HotSpot's interpreter does it: by a push and a jump. */
piece uncalled
    push %rbp
    mov %rsp, %rbp
    lea 2f(%rip), %rax
    push %rax
    jmp 1f
2:  leave
    ret
1:  push %rbp
    mov %rsp, %rbp
    go call
    leave
    ret
end uncalled

/* It builds its frame on a copy of its return address. */
piece adapter
    mov (%rsp), %rax
    sub $24, %rsp
    push %rax
    push %rbp
    mov %rsp, %rbp
    go call
    leave
    add $32, %rsp
    ret
end adapter

/* Its inner frames are abandoned, not returned from, and then it grows over them. */
piece catch
    push %rbx
    mov %rsp, %rbx
    call 1f
    ud2
1:  push %rax
    call 2f
    ud2
2:  mov %rbx, %rsp
    sub $64, %rsp
    go call
    add $64, %rsp
    pop %rbx
    ret
end catch

piece switch
    push %rbx
    mov %rsp, %rbx
    mov (%rdi), %rsp
    add $8, %rdi
    go call
    mov %rbx, %rsp
    pop %rbx
    ret
end switch

/* It calls, so that the fault comes where a call has been made and has returned. */
piece fault
    sub $40, %rsp
    call 1f
    movl $0, 0
1:  ret
end fault

/* As "switch", with nothing between that and a call, so that VEX merges the two. */
piece hasty_switch
    push %rbx
    mov %rsp, %rbx
    mov 8(%rdi), %rax
    mov (%rdi), %rsp
    add $16, %rdi
    call *%rax
    mov %rbx, %rsp
    pop %rbx
    ret
end hasty_switch
