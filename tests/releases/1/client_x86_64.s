	.file	"client.c"
	.text
	.type	VALGRIND_PRINTF_BACKTRACE, @function
VALGRIND_PRINTF_BACKTRACE:
.LFB12:
	.cfi_startproc
	subq	$160, %rsp
	.cfi_def_cfa_offset 168
	movq	%rsi, -16(%rsp)
	movq	%rdx, -8(%rsp)
	movq	%rcx, (%rsp)
	movq	%r8, 8(%rsp)
	movq	%r9, 16(%rsp)
	testb	%al, %al
	je	.L3
	movaps	%xmm0, 24(%rsp)
	movaps	%xmm1, 40(%rsp)
	movaps	%xmm2, 56(%rsp)
	movaps	%xmm3, 72(%rsp)
	movaps	%xmm4, 88(%rsp)
	movaps	%xmm5, 104(%rsp)
	movaps	%xmm6, 120(%rsp)
	movaps	%xmm7, 136(%rsp)
.L3:
	movl	$8, -48(%rsp)
	movl	$48, -44(%rsp)
	leaq	168(%rsp), %rax
	movq	%rax, -40(%rsp)
	leaq	-24(%rsp), %rax
	movq	%rax, -32(%rsp)
	movq	$5124, -104(%rsp)
	movq	%rdi, -96(%rsp)
	leaq	-48(%rsp), %rax
	movq	%rax, -88(%rsp)
	movq	$0, -80(%rsp)
	movq	$0, -72(%rsp)
	movq	$0, -64(%rsp)
	leaq	-104(%rsp), %rax
	movl	$0, %edx
#APP
# 7388 "../../../build/include/valgrind/valgrind.h" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, -112(%rsp)
	movq	-112(%rsp), %rax
	addq	$160, %rsp
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
.LFE12:
	.size	VALGRIND_PRINTF_BACKTRACE, .-VALGRIND_PRINTF_BACKTRACE
	.section	.rodata.str1.1,"aMS",@progbits,1
.LC0:
	.string	"logical"
.LC1:
	.string	"mark"
.LC2:
	.string	"here\n"
	.text
	.type	helper, @function
helper:
.LFB14:
	.cfi_startproc
	subq	$232, %rsp
	.cfi_def_cfa_offset 240
	movq	$1246887940, 32(%rsp)
	leaq	.LC0(%rip), %rax
	movq	%rax, 40(%rsp)
	movq	$0, 48(%rsp)
	movq	$0, 56(%rsp)
	movq	$0, 64(%rsp)
	movq	$0, 72(%rsp)
	leaq	32(%rsp), %rax
	movl	$0, %edx
#APP
# 32 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, (%rsp)
	movq	(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 24+accepted(%rip)
	movl	$0, %eax
.L6:
	movl	sum(%rip), %edx
	addl	%eax, %edx
	movl	%edx, sum(%rip)
	addl	$1, %eax
	cmpl	$1000, %eax
	jne	.L6
	movq	$1246887938, 80(%rsp)
	leaq	.LC1(%rip), %rax
	movq	%rax, 88(%rsp)
	movq	$0, 96(%rsp)
	movq	$0, 104(%rsp)
	movq	$0, 112(%rsp)
	movq	$0, 120(%rsp)
	leaq	80(%rsp), %rax
	movl	$0, %ecx
	movl	%ecx, %edx
#APP
# 35 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 8(%rsp)
	movq	8(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 28+accepted(%rip)
	movq	$1246887939, 128(%rsp)
	movq	$0, 136(%rsp)
	movq	$0, 144(%rsp)
	movq	$0, 152(%rsp)
	movq	$0, 160(%rsp)
	movq	$0, 168(%rsp)
	leaq	128(%rsp), %rax
	movl	%ecx, %edx
#APP
# 36 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 16(%rsp)
	movq	16(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 32+accepted(%rip)
	movq	$1246887941, 176(%rsp)
	movq	$0, 184(%rsp)
	movq	$0, 192(%rsp)
	movq	$0, 200(%rsp)
	movq	$0, 208(%rsp)
	movq	$0, 216(%rsp)
	leaq	176(%rsp), %rax
	movl	%ecx, %edx
#APP
# 37 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 24(%rsp)
	movq	24(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 36+accepted(%rip)
	leaq	.LC2(%rip), %rdi
	movl	$0, %eax
	call	VALGRIND_PRINTF_BACKTRACE
	addq	$232, %rsp
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
.LFE14:
	.size	helper, .-helper
	.section	.rodata.str1.1
.LC3:
	.string	"generated"
.LC4:
	.string	"script"
.LC5:
	.string	"snapshot"
.LC6:
	.string	"%d"
	.text
	.globl	main
	.type	main, @function
main:
.LFB15:
	.cfi_startproc
	pushq	%r12
	.cfi_def_cfa_offset 16
	.cfi_offset 12, -16
	pushq	%rbp
	.cfi_def_cfa_offset 24
	.cfi_offset 6, -24
	pushq	%rbx
	.cfi_def_cfa_offset 32
	.cfi_offset 3, -32
	subq	$448, %rsp
	.cfi_def_cfa_offset 480
	movl	$0, %r9d
	movl	$-1, %r8d
	movl	$34, %ecx
	movl	$7, %edx
	movl	$4096, %esi
	movl	$0, %edi
	call	mmap@PLT
	movq	%rax, %rcx
	leaq	64(%rax), %rbp
	movabsq	$-4369098569411901355, %rax
	movq	%rax, 64(%rcx)
	movq	%rcx, 32+unwind(%rip)
	movq	$5890, 64(%rsp)
	leaq	.LC3(%rip), %rax
	movq	%rax, 72(%rsp)
	movq	%rcx, 80(%rsp)
	leaq	32(%rcx), %rsi
	movq	%rsi, 88(%rsp)
	movq	$0, 96(%rsp)
	movq	$0, 104(%rsp)
	leaq	64(%rsp), %rax
	movl	$0, %ebx
	movl	%ebx, %edx
#APP
# 47 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, (%rsp)
	movq	(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, accepted(%rip)
	movq	$5893, 112(%rsp)
	movq	%rcx, 120(%rsp)
	movq	%rsi, 128(%rsp)
	leaq	.LC4(%rip), %rax
	movq	%rax, 136(%rsp)
	movq	$7, 144(%rsp)
	movq	$0, 152(%rsp)
	leaq	112(%rsp), %rax
	movl	%ebx, %edx
#APP
# 48 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 8(%rsp)
	movq	8(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 4+accepted(%rip)
	movq	$5894, 160(%rsp)
	leaq	unwind(%rip), %rax
	movq	%rax, 168(%rsp)
	movq	$56, 176(%rsp)
	movq	$0, 184(%rsp)
	movq	$0, 192(%rsp)
	movq	$0, 200(%rsp)
	leaq	160(%rsp), %rax
	movl	%ebx, %edx
#APP
# 49 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 16(%rsp)
	movq	16(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 8+accepted(%rip)
	movq	$5892, 208(%rsp)
	movq	%rcx, 216(%rsp)
	movq	%rbp, 224(%rsp)
	movq	$0, 232(%rsp)
	movq	$0, 240(%rsp)
	movq	$0, 248(%rsp)
	leaq	208(%rsp), %rax
	movl	%ebx, %edx
#APP
# 50 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 24(%rsp)
	movq	24(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 12+accepted(%rip)
	movq	$1246887936, 256(%rsp)
	movq	$0, 264(%rsp)
	movq	$0, 272(%rsp)
	movq	$0, 280(%rsp)
	movq	$0, 288(%rsp)
	movq	$0, 296(%rsp)
	leaq	256(%rsp), %rax
	movl	%ebx, %edx
#APP
# 51 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 32(%rsp)
	movq	32(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 20+accepted(%rip)
	leaq	helper(%rip), %rdi
	call	*%rbp
	movq	$1246887937, 304(%rsp)
	movq	$0, 312(%rsp)
	movq	$0, 320(%rsp)
	movq	$0, 328(%rsp)
	movq	$0, 336(%rsp)
	movq	$0, 344(%rsp)
	leaq	304(%rsp), %rax
	movl	%ebx, %edx
#APP
# 53 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 40(%rsp)
	movq	40(%rsp), %rdx
	movl	$0, %eax
	testq	%rdx, %rdx
	je	.L10
	movq	$1246887942, 352(%rsp)
	leaq	.LC5(%rip), %rax
	movq	%rax, 360(%rsp)
	movq	$0, 368(%rsp)
	movq	$0, 376(%rsp)
	movq	$0, 384(%rsp)
	movq	$0, 392(%rsp)
	leaq	352(%rsp), %rax
	movl	$0, %edx
#APP
# 53 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 48(%rsp)
	movq	48(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
.L10:
	movl	%eax, 40+accepted(%rip)
	movq	$5891, 400(%rsp)
	movq	%rbp, 408(%rsp)
	movq	$0, 416(%rsp)
	movq	$0, 424(%rsp)
	movq	$0, 432(%rsp)
	movq	$0, 440(%rsp)
	leaq	400(%rsp), %rax
	movl	$0, %edx
#APP
# 54 "client.c" 1
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
# 0 "" 2
#NO_APP
	movq	%rdx, 56(%rsp)
	movq	56(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 16+accepted(%rip)
	leaq	accepted(%rip), %rbx
	leaq	44(%rbx), %r12
	leaq	.LC6(%rip), %rbp
.L11:
	movl	(%rbx), %esi
	movq	%rbp, %rdi
	movl	$0, %eax
	call	printf@PLT
	addq	$4, %rbx
	cmpq	%r12, %rbx
	jne	.L11
	movl	$0, %eax
	addq	$448, %rsp
	.cfi_def_cfa_offset 32
	popq	%rbx
	.cfi_def_cfa_offset 24
	popq	%rbp
	.cfi_def_cfa_offset 16
	popq	%r12
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
.LFE15:
	.size	main, .-main
	.local	sum
	.comm	sum,4,4
	.local	accepted
	.comm	accepted,44,32
	.data
	.align 32
	.type	unwind, @object
	.size	unwind, 56
unwind:
	.long	20
	.long	0
	.string	"\001"
	.string	"\001x\020\f\006\020\220\001\206\002"
	.zero	3
	.long	20
	.long	28
	.quad	0
	.quad	32
	.quad	0
	.section	.note.GNU-stack,"",@progbits
