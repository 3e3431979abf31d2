#include "textflag.h"

// Go twin: rows.stepCells. A number has SIZE bytes. ENERGY loads each cell's energy twice into Y0, and SWAP
// exchanges the real and imaginary parts in Y0. ADDSUB subtracts in the real parts, so the step is negated.
#define STEP(SIZE, BROADCAST, ADD, SUB, MUL, ADDSUB, ENERGY, SWAP) \
	MOVQ      out+0(FP), DI                 \
	MOVQ      above+8(FP), R8               \
	MOVQ      here+16(FP), SI               \
	MOVQ      below+24(FP), R9              \
	MOVQ      energy+32(FP), DX             \
	MOVQ      weights+40(FP), AX            \
	MOVQ      vectors+48(FP), CX            \
	BROADCAST (AX), Y8                      \ // curvature
	BROADCAST SIZE(AX), Y9                  \
	BROADCAST (2*SIZE)(AX), Y10             \ // floor
	VPXOR     Y11, Y11, Y11                 \
	SUB       Y9, Y11, Y9                   \ // -step
	ADD       Y8, Y8, Y11                   \
	ADD       Y11, Y11, Y11                 \ // 4 curvature
	XORQ      AX, AX                        \
loop:                                       \
	ENERGY                                  \
	ADD       Y11, Y0, Y0                   \
	VMOVUPS   (SI)(AX*1), Y1                \
	MUL       Y1, Y0, Y0                    \
	VMOVUPS   (-2*SIZE)(SI)(AX*1), Y2       \
	ADD       (2*SIZE)(SI)(AX*1), Y2, Y2    \
	VMOVUPS   (R8)(AX*1), Y3                \
	ADD       (R9)(AX*1), Y3, Y3            \
	ADD       Y3, Y2, Y2                    \
	MUL       Y8, Y2, Y2                    \
	SUB       Y2, Y0, Y0                    \ // h
	SWAP                                    \
	MUL       Y9, Y0, Y0                    \
	ADDSUB    Y0, Y1, Y0                    \
	ADD       Y10, Y0, Y0                   \
	SUB       Y10, Y0, Y0                   \
	VMOVUPS   Y0, (DI)(AX*1)                \
	ADDQ      $32, AX                       \
	ADDQ      $16, DX                       \
	DECQ      CX                            \
	JNZ       loop                          \
	VZEROUPPER                              \
	RET

#define ENERGY32 VPMOVZXDQ (DX), Y0; VMOVSLDUP Y0, Y0
#define SWAP32 VPERMILPS $0xb1, Y0, Y0
#define ENERGY64 VBROADCASTF128 (DX), Y0; VPERMILPD $0x0c, Y0, Y0
#define SWAP64 VPERMILPD $0x05, Y0, Y0

TEXT ·stepFloat32(SB), NOSPLIT, $0-56
	STEP(4, VBROADCASTSS, VADDPS, VSUBPS, VMULPS, VADDSUBPS, ENERGY32, SWAP32)

TEXT ·stepFloat64(SB), NOSPLIT, $0-56
	STEP(8, VBROADCASTSD, VADDPD, VSUBPD, VMULPD, VADDSUBPD, ENERGY64, SWAP64)
