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
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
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
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, (%rsp)
	movq	(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 32+accepted(%rip)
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
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 8(%rsp)
	movq	8(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 36+accepted(%rip)
	movq	$1246887939, 128(%rsp)
	movq	$0, 136(%rsp)
	movq	$0, 144(%rsp)
	movq	$0, 152(%rsp)
	movq	$0, 160(%rsp)
	movq	$0, 168(%rsp)
	leaq	128(%rsp), %rax
	movl	%ecx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 16(%rsp)
	movq	16(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 40+accepted(%rip)
	movq	$1246887941, 176(%rsp)
	movq	$0, 184(%rsp)
	movq	$0, 192(%rsp)
	movq	$0, 200(%rsp)
	movq	$0, 208(%rsp)
	movq	$0, 216(%rsp)
	leaq	176(%rsp), %rax
	movl	%ecx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 24(%rsp)
	movq	24(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 44+accepted(%rip)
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
	.string	"inlined"
.LC6:
	.string	"late"
.LC7:
	.string	"snapshot"
.LC8:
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
	subq	$560, %rsp
	.cfi_def_cfa_offset 592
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
	movq	$5890, 80(%rsp)
	leaq	.LC3(%rip), %rax
	movq	%rax, 88(%rsp)
	movq	%rcx, 96(%rsp)
	leaq	32(%rcx), %rsi
	movq	%rsi, 104(%rsp)
	movq	$0, 112(%rsp)
	movq	$0, 120(%rsp)
	leaq	80(%rsp), %rax
	movl	$0, %ebx
	movl	%ebx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, (%rsp)
	movq	(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, accepted(%rip)
	movq	$5893, 128(%rsp)
	movq	%rcx, 136(%rsp)
	movq	%rsi, 144(%rsp)
	leaq	.LC4(%rip), %rsi
	movq	%rsi, 152(%rsp)
	movq	$7, 160(%rsp)
	movq	$0, 168(%rsp)
	leaq	128(%rsp), %rax
	movl	%ebx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 8(%rsp)
	movq	8(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 4+accepted(%rip)
	movq	$5894, 176(%rsp)
	leaq	unwind(%rip), %rax
	movq	%rax, 184(%rsp)
	movq	$56, 192(%rsp)
	movq	$0, 200(%rsp)
	movq	$0, 208(%rsp)
	movq	$0, 216(%rsp)
	leaq	176(%rsp), %rax
	movl	%ebx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 16(%rsp)
	movq	16(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 8+accepted(%rip)
	movq	$5895, 224(%rsp)
	movq	%rcx, 232(%rsp)
	leaq	1(%rcx), %rax
	movq	%rax, 240(%rsp)
	leaq	.LC5(%rip), %rax
	movq	%rax, 248(%rsp)
	movq	%rsi, 256(%rsp)
	movq	$3, 264(%rsp)
	leaq	224(%rsp), %rax
	movl	%ebx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 24(%rsp)
	movq	24(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 20+accepted(%rip)
	movq	$5896, 272(%rsp)
	leaq	.LC6(%rip), %rax
	movq	%rax, 280(%rsp)
	leaq	128(%rcx), %rax
	movq	%rax, 288(%rsp)
	leaq	160(%rcx), %rax
	movq	%rax, 296(%rsp)
	movq	$0, 304(%rsp)
	movq	$0, 312(%rsp)
	leaq	272(%rsp), %rax
	movl	%ebx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 32(%rsp)
	movq	32(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 24+accepted(%rip)
	movq	$5892, 320(%rsp)
	movq	%rcx, 328(%rsp)
	movq	%rbp, 336(%rsp)
	movq	$0, 344(%rsp)
	movq	$0, 352(%rsp)
	movq	$0, 360(%rsp)
	leaq	320(%rsp), %rax
	movl	%ebx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 40(%rsp)
	movq	40(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 12+accepted(%rip)
	movq	$1246887936, 368(%rsp)
	movq	$0, 376(%rsp)
	movq	$0, 384(%rsp)
	movq	$0, 392(%rsp)
	movq	$0, 400(%rsp)
	movq	$0, 408(%rsp)
	leaq	368(%rsp), %rax
	movl	%ebx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 48(%rsp)
	movq	48(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 28+accepted(%rip)
	leaq	helper(%rip), %rdi
	call	*%rbp
	movq	$1246887937, 416(%rsp)
	movq	$0, 424(%rsp)
	movq	$0, 432(%rsp)
	movq	$0, 440(%rsp)
	movq	$0, 448(%rsp)
	movq	$0, 456(%rsp)
	leaq	416(%rsp), %rax
	movl	%ebx, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 56(%rsp)
	movq	56(%rsp), %rdx
	movl	$0, %eax
	testq	%rdx, %rdx
	je	.L10
	movq	$1246887942, 464(%rsp)
	leaq	.LC7(%rip), %rax
	movq	%rax, 472(%rsp)
	movq	$0, 480(%rsp)
	movq	$0, 488(%rsp)
	movq	$0, 496(%rsp)
	movq	$0, 504(%rsp)
	leaq	464(%rsp), %rax
	movl	$0, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 64(%rsp)
	movq	64(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
.L10:
	movl	%eax, 48+accepted(%rip)
	movq	$5891, 512(%rsp)
	movq	%rbp, 520(%rsp)
	movq	$0, 528(%rsp)
	movq	$0, 536(%rsp)
	movq	$0, 544(%rsp)
	movq	$0, 552(%rsp)
	leaq	512(%rsp), %rax
	movl	$0, %edx
#APP
	rolq $3,  %rdi ; rolq $13, %rdi
	rolq $61, %rdi ; rolq $51, %rdi
	xchgq %rbx,%rbx
#NO_APP
	movq	%rdx, 72(%rsp)
	movq	72(%rsp), %rax
	testq	%rax, %rax
	setne	%al
	movzbl	%al, %eax
	movl	%eax, 16+accepted(%rip)
	leaq	accepted(%rip), %rbx
	leaq	52(%rbx), %r12
	leaq	.LC8(%rip), %rbp
.L11:
	movl	(%rbx), %esi
	movq	%rbp, %rdi
	movl	$0, %eax
	call	printf@PLT
	addq	$4, %rbx
	cmpq	%r12, %rbx
	jne	.L11
	movl	$0, %eax
	addq	$560, %rsp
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
	.comm	accepted,52,32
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
	.ident	"GCC: (Debian 12.2.0-14+deb12u1) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
