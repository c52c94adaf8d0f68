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
// 7388 "../../../build/include/valgrind/valgrind.h" 1
	mov x3, x0
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
// 0 "" 2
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
// 32 "client.c" 1
	mov x3, x0
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
// 0 "" 2
#NO_APP
	str	x0, [sp, 16]
	ldr	x0, [sp, 16]
	cmp	x0, 0
	cset	w1, ne
	adrp	x0, .LANCHOR0+24
	str	w1, [x0, #:lo12:.LANCHOR0+24]
	mov	w0, 0
	adrp	x2, .LANCHOR0
	add	x2, x2, :lo12:.LANCHOR0
.L4:
	ldr	w1, [x2, 44]
	add	w1, w1, w0
	str	w1, [x2, 44]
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
// 35 "client.c" 1
	mov x3, x1
	mov x4, x0
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
// 0 "" 2
#NO_APP
	str	x0, [sp, 24]
	ldr	x2, [sp, 24]
	adrp	x0, .LANCHOR0
	add	x0, x0, :lo12:.LANCHOR0
	cmp	x2, 0
	cset	w2, ne
	str	w2, [x0, 28]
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
// 36 "client.c" 1
	mov x3, x1
	mov x4, x2
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x2, x3
// 0 "" 2
#NO_APP
	str	x2, [sp, 32]
	ldr	x2, [sp, 32]
	cmp	x2, 0
	cset	w2, ne
	str	w2, [x0, 32]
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
// 37 "client.c" 1
	mov x3, x1
	mov x4, x2
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
// 0 "" 2
#NO_APP
	str	x1, [sp, 40]
	ldr	x1, [sp, 40]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 36]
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
	.string	"snapshot"
	.align	3
.LC6:
	.string	"%d"
	.text
	.align	2
	.global	main
	.type	main, %function
main:
.LFB15:
	.cfi_startproc
	stp	x29, x30, [sp, -496]!
	.cfi_def_cfa_offset 496
	.cfi_offset 29, -496
	.cfi_offset 30, -488
	mov	x29, sp
	stp	x19, x20, [sp, 16]
	str	x21, [sp, 32]
	.cfi_offset 19, -480
	.cfi_offset 20, -472
	.cfi_offset 21, -464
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
	adrp	x1, .LANCHOR2
	add	x1, x1, :lo12:.LANCHOR2
	str	x19, [x1, 32]
	mov	x0, 5890
	str	x0, [sp, 112]
	adrp	x0, .LC3
	add	x0, x0, :lo12:.LC3
	str	x0, [sp, 120]
	str	x19, [sp, 128]
	add	x2, x19, 32
	str	x2, [sp, 136]
	str	xzr, [sp, 144]
	str	xzr, [sp, 152]
	mov	x20, 0
	add	x0, sp, 112
#APP
// 47 "client.c" 1
	mov x3, x20
	mov x4, x0
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
// 0 "" 2
#NO_APP
	str	x0, [sp, 48]
	ldr	x4, [sp, 48]
	adrp	x3, .LANCHOR0
	add	x0, x3, :lo12:.LANCHOR0
	cmp	x4, 0
	cset	w4, ne
	str	w4, [x3, #:lo12:.LANCHOR0]
	mov	x3, 5893
	str	x3, [sp, 160]
	str	x19, [sp, 168]
	str	x2, [sp, 176]
	adrp	x2, .LC4
	add	x2, x2, :lo12:.LC4
	str	x2, [sp, 184]
	mov	x2, 7
	str	x2, [sp, 192]
	str	xzr, [sp, 200]
	add	x2, sp, 160
#APP
// 48 "client.c" 1
	mov x3, x20
	mov x4, x2
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x2, x3
// 0 "" 2
#NO_APP
	str	x2, [sp, 56]
	ldr	x2, [sp, 56]
	cmp	x2, 0
	cset	w2, ne
	str	w2, [x0, 4]
	mov	x2, 5894
	str	x2, [sp, 208]
	str	x1, [sp, 216]
	mov	x1, 56
	str	x1, [sp, 224]
	str	xzr, [sp, 232]
	str	xzr, [sp, 240]
	str	xzr, [sp, 248]
	add	x1, sp, 208
#APP
// 49 "client.c" 1
	mov x3, x20
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
// 0 "" 2
#NO_APP
	str	x1, [sp, 64]
	ldr	x1, [sp, 64]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 8]
	mov	x1, 5892
	str	x1, [sp, 256]
	str	x19, [sp, 264]
	str	x21, [sp, 272]
	str	xzr, [sp, 280]
	str	xzr, [sp, 288]
	str	xzr, [sp, 296]
	add	x1, sp, 256
#APP
// 50 "client.c" 1
	mov x3, x20
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
// 0 "" 2
#NO_APP
	str	x1, [sp, 72]
	ldr	x1, [sp, 72]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 12]
	mov	x1, 1246887936
	str	x1, [sp, 304]
	str	xzr, [sp, 312]
	str	xzr, [sp, 320]
	str	xzr, [sp, 328]
	str	xzr, [sp, 336]
	str	xzr, [sp, 344]
	add	x1, sp, 304
#APP
// 51 "client.c" 1
	mov x3, x20
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
// 0 "" 2
#NO_APP
	str	x1, [sp, 80]
	ldr	x1, [sp, 80]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 20]
	adrp	x0, helper
	add	x0, x0, :lo12:helper
	blr	x21
	mov	x0, 1
	movk	x0, 0x4a52, lsl 16
	str	x0, [sp, 352]
	str	xzr, [sp, 360]
	str	xzr, [sp, 368]
	str	xzr, [sp, 376]
	str	xzr, [sp, 384]
	str	xzr, [sp, 392]
	add	x0, sp, 352
#APP
// 53 "client.c" 1
	mov x3, x20
	mov x4, x0
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x20, x3
// 0 "" 2
#NO_APP
	str	x20, [sp, 88]
	ldr	x0, [sp, 88]
	mov	w1, 0
	cbz	x0, .L8
	mov	x0, 6
	movk	x0, 0x4a52, lsl 16
	str	x0, [sp, 400]
	adrp	x0, .LC5
	add	x0, x0, :lo12:.LC5
	str	x0, [sp, 408]
	str	xzr, [sp, 416]
	str	xzr, [sp, 424]
	str	xzr, [sp, 432]
	str	xzr, [sp, 440]
	mov	x0, 0
	add	x1, sp, 400
#APP
// 53 "client.c" 1
	mov x3, x0
	mov x4, x1
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x0, x3
// 0 "" 2
#NO_APP
	str	x0, [sp, 96]
	ldr	x0, [sp, 96]
	cmp	x0, 0
	cset	w1, ne
.L8:
	adrp	x0, .LANCHOR0
	add	x0, x0, :lo12:.LANCHOR0
	str	w1, [x0, 40]
	mov	x1, 5891
	str	x1, [sp, 448]
	str	x21, [sp, 456]
	str	xzr, [sp, 464]
	str	xzr, [sp, 472]
	str	xzr, [sp, 480]
	str	xzr, [sp, 488]
	mov	x1, 0
	add	x2, sp, 448
#APP
// 54 "client.c" 1
	mov x3, x1
	mov x4, x2
	ror x12, x12, #3  ;  ror x12, x12, #13 
	ror x12, x12, #51 ;  ror x12, x12, #61 
	orr x10, x10, x10
	mov x1, x3
// 0 "" 2
#NO_APP
	str	x1, [sp, 104]
	ldr	x1, [sp, 104]
	cmp	x1, 0
	cset	w1, ne
	str	w1, [x0, 16]
	mov	x19, 0
	mov	x21, x0
	adrp	x20, .LC6
	add	x20, x20, :lo12:.LC6
.L9:
	ldr	w1, [x21, x19, lsl 2]
	mov	x0, x20
	bl	printf
	add	x19, x19, 1
	cmp	x19, 11
	bne	.L9
	mov	w0, 0
	ldp	x19, x20, [sp, 16]
	ldr	x21, [sp, 32]
	ldp	x29, x30, [sp], 496
	.cfi_restore 30
	.cfi_restore 29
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
	.size	accepted, 44
accepted:
	.zero	44
	.type	sum, %object
	.size	sum, 4
sum:
	.zero	4
	.section	.note.GNU-stack,"",@progbits
