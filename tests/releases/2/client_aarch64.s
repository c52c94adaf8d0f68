	.arch armv8-a
	.file	"client.c"
	.text
	.align	2
	.type	VALGRIND_PRINTF_BACKTRACE, %function
VALGRIND_PRINTF_BACKTRACE:
.LFB12:
	.cfi_startproc
	sub	sp, sp, #288
	.cfi_def_cfa_offset 288
	str	x1, [sp, 232]
	str	x2, [sp, 240]
	str	x3, [sp, 248]
	str	x4, [sp, 256]
	str	x5, [sp, 264]
	str	x6, [sp, 272]
	str	x7, [sp, 280]
	str	q0, [sp, 96]
	str	q1, [sp, 112]
	str	q2, [sp, 128]
	str	q3, [sp, 144]
	str	q4, [sp, 160]
	str	q5, [sp, 176]
	str	q6, [sp, 192]
	str	q7, [sp, 208]
	add	x1, sp, 288
	str	x1, [sp, 64]
	str	x1, [sp, 72]
	add	x1, sp, 224
	str	x1, [sp, 80]
	mov	w1, -56
	str	w1, [sp, 88]
	mov	w1, -128
	str	w1, [sp, 92]
	mov	x1, 5124
	str	x1, [sp, 16]
	str	x0, [sp, 24]
	add	x0, sp, 64
	str	x0, [sp, 32]
	str	xzr, [sp, 40]
	str	xzr, [sp, 48]
	str	xzr, [sp, 56]
	mov	x0, 0
	add	x1, sp, 16
#APP
	mov x3, x0
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
#NO_APP
	str	x0, [sp, 8]
	ldr	x0, [sp, 8]
	add	sp, sp, 288
	.cfi_def_cfa_offset 0
	ret
	.cfi_endproc
.LFE12:
	.size	VALGRIND_PRINTF_BACKTRACE, .-VALGRIND_PRINTF_BACKTRACE
	.section	.rodata.str1.8,"aMS",@progbits,1
	.align	3
.LC0:
	.string	"logical"
	.align	3
.LC1:
	.string	"mark"
	.align	3
.LC2:
	.string	"here\n"
	.text
	.align	2
	.type	helper, %function
helper:
.LFB14:
	.cfi_startproc
	stp	x29, x30, [sp, -240]!
	.cfi_def_cfa_offset 240
	.cfi_offset 29, -240
	.cfi_offset 30, -232
	mov	x29, sp
	mov	x0, 4
	movk	x0, 0x4a52, lsl 16
	str	x0, [sp, 48]
	adrp	x0, .LC0
	add	x0, x0, :lo12:.LC0
	str	x0, [sp, 56]
	str	xzr, [sp, 64]
	str	xzr, [sp, 72]
	str	xzr, [sp, 80]
	str	xzr, [sp, 88]
	mov	x0, 0
	add	x1, sp, 48
#APP
	mov x3, x0
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
#NO_APP
	str	x0, [sp, 16]
	ldr	x0, [sp, 16]
	cmp	x0, 0
	cset	w1, ne
	adrp	x0, .LANCHOR0+32
	str	w1, [x0, #:lo12:.LANCHOR0+32]
	mov	w0, 0
	adrp	x2, .LANCHOR0
	add	x2, x2, :lo12:.LANCHOR0
.L4:
	ldr	w1, [x2, 52]
	add	w1, w1, w0
	str	w1, [x2, 52]
	add	w0, w0, 1
	cmp	w0, 1000
	bne	.L4
	mov	x0, 2
	movk	x0, 0x4a52, lsl 16
	str	x0, [sp, 96]
	adrp	x0, .LC1
	add	x0, x0, :lo12:.LC1
	str	x0, [sp, 104]
	str	xzr, [sp, 112]
	str	xzr, [sp, 120]
	str	xzr, [sp, 128]
	str	xzr, [sp, 136]
	mov	x1, 0
	add	x0, sp, 96
#APP
	mov x3, x1
	mov x4, x0
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
#NO_APP
	str	x0, [sp, 24]
	ldr	x2, [sp, 24]
	adrp	x0, .LANCHOR0
	add	x0, x0, :lo12:.LANCHOR0
	cmp	x2, 0
	cset	w2, ne
	str	w2, [x0, 36]
	mov	x2, 3
	movk	x2, 0x4a52, lsl 16
	str	x2, [sp, 144]
	str	xzr, [sp, 152]
	str	xzr, [sp, 160]
	str	xzr, [sp, 168]
	str	xzr, [sp, 176]
	str	xzr, [sp, 184]
	add	x2, sp, 144
#APP
	mov x3, x1
	mov x4, x2
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x2, x3
#NO_APP
	str	x2, [sp, 32]
	ldr	x2, [sp, 32]
	cmp	x2, 0
	cset	w2, ne
	str	w2, [x0, 40]
	mov	x2, 5
	movk	x2, 0x4a52, lsl 16
	str	x2, [sp, 192]
	str	xzr, [sp, 200]
	str	xzr, [sp, 208]
	str	xzr, [sp, 216]
	str	xzr, [sp, 224]
	str	xzr, [sp, 232]
	add	x2, sp, 192
#APP
	mov x3, x1
	mov x4, x2
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
#NO_APP
	str	x1, [sp, 40]
	ldr	x1, [sp, 40]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 44]
	adrp	x0, .LC2
	add	x0, x0, :lo12:.LC2
	bl	VALGRIND_PRINTF_BACKTRACE
	ldp	x29, x30, [sp], 240
	.cfi_restore 30
	.cfi_restore 29
	.cfi_def_cfa_offset 0
	ret
	.cfi_endproc
.LFE14:
	.size	helper, .-helper
	.global	__clear_cache
	.section	.rodata.str1.8
	.align	3
.LC3:
	.string	"generated"
	.align	3
.LC4:
	.string	"script"
	.align	3
.LC5:
	.string	"inlined"
	.align	3
.LC6:
	.string	"late"
	.align	3
.LC7:
	.string	"snapshot"
	.align	3
.LC8:
	.string	"%d"
	.text
	.align	2
	.global	main
	.type	main, %function
main:
.LFB15:
	.cfi_startproc
	sub	sp, sp, #608
	.cfi_def_cfa_offset 608
	stp	x29, x30, [sp]
	.cfi_offset 29, -608
	.cfi_offset 30, -600
	mov	x29, sp
	stp	x19, x20, [sp, 16]
	str	x21, [sp, 32]
	.cfi_offset 19, -592
	.cfi_offset 20, -584
	.cfi_offset 21, -576
	mov	x5, 0
	mov	w4, -1
	mov	w3, 34
	mov	w2, 7
	mov	x1, 4096
	mov	x0, 0
	bl	mmap
	mov	x19, x0
	add	x21, x0, 64
	adrp	x0, .LANCHOR1
	add	x0, x0, :lo12:.LANCHOR1
	ldp	x2, x3, [x0]
	stp	x2, x3, [x19, 64]
	ldr	w0, [x0, 16]
	str	w0, [x21, 16]
	add	x1, x19, 84
	mov	x0, x21
	bl	__clear_cache
	adrp	x2, .LANCHOR2
	add	x2, x2, :lo12:.LANCHOR2
	str	x19, [x2, 32]
	mov	x0, 5890
	str	x0, [sp, 128]
	adrp	x0, .LC3
	add	x0, x0, :lo12:.LC3
	str	x0, [sp, 136]
	str	x19, [sp, 144]
	add	x1, x19, 32
	str	x1, [sp, 152]
	str	xzr, [sp, 160]
	str	xzr, [sp, 168]
	mov	x20, 0
	add	x0, sp, 128
#APP
	mov x3, x20
	mov x4, x0
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
#NO_APP
	str	x0, [sp, 48]
	ldr	x4, [sp, 48]
	adrp	x3, .LANCHOR0
	add	x0, x3, :lo12:.LANCHOR0
	cmp	x4, 0
	cset	w4, ne
	str	w4, [x3, #:lo12:.LANCHOR0]
	mov	x3, 5893
	str	x3, [sp, 176]
	str	x19, [sp, 184]
	str	x1, [sp, 192]
	adrp	x1, .LC4
	add	x1, x1, :lo12:.LC4
	str	x1, [sp, 200]
	mov	x3, 7
	str	x3, [sp, 208]
	str	xzr, [sp, 216]
	add	x5, sp, 176
#APP
	mov x3, x20
	mov x4, x5
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x5, x3
#NO_APP
	str	x5, [sp, 56]
	ldr	x3, [sp, 56]
	cmp	x3, 0
	cset	w3, ne
	str	w3, [x0, 4]
	mov	x3, 5894
	str	x3, [sp, 224]
	str	x2, [sp, 232]
	mov	x2, 56
	str	x2, [sp, 240]
	str	xzr, [sp, 248]
	str	xzr, [sp, 256]
	str	xzr, [sp, 264]
	add	x2, sp, 224
#APP
	mov x3, x20
	mov x4, x2
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x2, x3
#NO_APP
	str	x2, [sp, 64]
	ldr	x2, [sp, 64]
	cmp	x2, 0
	cset	w2, ne
	str	w2, [x0, 8]
	mov	x2, 5895
	str	x2, [sp, 272]
	str	x19, [sp, 280]
	add	x2, x19, 1
	str	x2, [sp, 288]
	adrp	x2, .LC5
	add	x2, x2, :lo12:.LC5
	str	x2, [sp, 296]
	str	x1, [sp, 304]
	mov	x1, 3
	str	x1, [sp, 312]
	add	x1, sp, 272
#APP
	mov x3, x20
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
#NO_APP
	str	x1, [sp, 72]
	ldr	x1, [sp, 72]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 20]
	mov	x1, 5896
	str	x1, [sp, 320]
	adrp	x1, .LC6
	add	x1, x1, :lo12:.LC6
	str	x1, [sp, 328]
	add	x1, x19, 128
	str	x1, [sp, 336]
	add	x1, x19, 160
	str	x1, [sp, 344]
	str	xzr, [sp, 352]
	str	xzr, [sp, 360]
	add	x1, sp, 320
#APP
	mov x3, x20
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
#NO_APP
	str	x1, [sp, 80]
	ldr	x1, [sp, 80]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 24]
	mov	x1, 5892
	str	x1, [sp, 368]
	str	x19, [sp, 376]
	str	x21, [sp, 384]
	str	xzr, [sp, 392]
	str	xzr, [sp, 400]
	str	xzr, [sp, 408]
	add	x1, sp, 368
#APP
	mov x3, x20
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
#NO_APP
	str	x1, [sp, 88]
	ldr	x1, [sp, 88]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 12]
	mov	x1, 1246887936
	str	x1, [sp, 416]
	str	xzr, [sp, 424]
	str	xzr, [sp, 432]
	str	xzr, [sp, 440]
	str	xzr, [sp, 448]
	str	xzr, [sp, 456]
	add	x1, sp, 416
#APP
	mov x3, x20
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
#NO_APP
	str	x1, [sp, 96]
	ldr	x1, [sp, 96]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 28]
	adrp	x0, helper
	add	x0, x0, :lo12:helper
	blr	x21
	mov	x0, 1
	movk	x0, 0x4a52, lsl 16
	str	x0, [sp, 464]
	str	xzr, [sp, 472]
	str	xzr, [sp, 480]
	str	xzr, [sp, 488]
	str	xzr, [sp, 496]
	str	xzr, [sp, 504]
	add	x0, sp, 464
#APP
	mov x3, x20
	mov x4, x0
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x20, x3
#NO_APP
	str	x20, [sp, 104]
	ldr	x0, [sp, 104]
	mov	w1, 0
	cbz	x0, .L8
	mov	x0, 6
	movk	x0, 0x4a52, lsl 16
	str	x0, [sp, 512]
	adrp	x0, .LC7
	add	x0, x0, :lo12:.LC7
	str	x0, [sp, 520]
	str	xzr, [sp, 528]
	str	xzr, [sp, 536]
	str	xzr, [sp, 544]
	str	xzr, [sp, 552]
	mov	x0, 0
	add	x1, sp, 512
#APP
	mov x3, x0
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
#NO_APP
	str	x0, [sp, 112]
	ldr	x0, [sp, 112]
	cmp	x0, 0
	cset	w1, ne
.L8:
	adrp	x0, .LANCHOR0
	add	x0, x0, :lo12:.LANCHOR0
	str	w1, [x0, 48]
	mov	x1, 5891
	str	x1, [sp, 560]
	str	x21, [sp, 568]
	str	xzr, [sp, 576]
	str	xzr, [sp, 584]
	str	xzr, [sp, 592]
	str	xzr, [sp, 600]
	mov	x1, 0
	add	x2, sp, 560
#APP
	mov x3, x1
	mov x4, x2
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
#NO_APP
	str	x1, [sp, 120]
	ldr	x1, [sp, 120]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 16]
	mov	x19, 0
	mov	x21, x0
	adrp	x20, .LC8
	add	x20, x20, :lo12:.LC8
.L9:
	ldr	w1, [x21, x19, lsl 2]
	mov	x0, x20
	bl	printf
	add	x19, x19, 1
	cmp	x19, 13
	bne	.L9
	mov	w0, 0
	ldp	x19, x20, [sp, 16]
	ldr	x21, [sp, 32]
	ldp	x29, x30, [sp]
	add	sp, sp, 608
	.cfi_restore 29
	.cfi_restore 30
	.cfi_restore 21
	.cfi_restore 19
	.cfi_restore 20
	.cfi_def_cfa_offset 0
	ret
	.cfi_endproc
.LFE15:
	.size	main, .-main
	.section	.rodata
	.align	3
	.set	.LANCHOR1,. + 0
	.type	stub_code, %object
	.size	stub_code, 20
stub_code:
	.word	-1447068675
	.word	-1862269955
	.word	-700514304
	.word	-1463714819
	.word	-698416192
	.data
	.align	3
	.set	.LANCHOR2,. + 0
	.type	unwind, %object
	.size	unwind, 56
unwind:
	.word	20
	.word	0
	.string	"\001"
	.string	"\001x\036\f\035\020\236\001\235\002"
	.zero	3
	.word	20
	.word	28
	.xword	0
	.xword	32
	.xword	0
	.bss
	.align	3
	.set	.LANCHOR0,. + 0
	.type	accepted, %object
	.size	accepted, 52
accepted:
	.zero	52
	.type	sum, %object
	.size	sum, 4
sum:
	.zero	4
	.ident	"GCC: (Debian 12.2.0-14) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
