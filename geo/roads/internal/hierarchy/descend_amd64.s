#include "go_asm.h"
#include "textflag.h"

// RELAX improves four lanes of the bundle at BX by those at AX plus the weight in Y0 and Y1. A comparison
// gives -1 for true, so a lesser Second counts as one less of First.
#define RELAX(at) \
	VPADDQ    (Bundle_First+at)(AX), Y0, Y2  \
	VPADDQ    (Bundle_Second+at)(AX), Y1, Y3 \
	VMOVDQU   (Bundle_First+at)(BX), Y4      \
	VMOVDQU   (Bundle_Second+at)(BX), Y5     \
	VPCMPGTQ  Y3, Y5, Y6                     \
	VPADDQ    Y2, Y6, Y6                     \
	VPCMPGTQ  Y6, Y4, Y6                     \
	VBLENDVPD Y6, Y2, Y4, Y4                 \
	VBLENDVPD Y6, Y3, Y5, Y5                 \
	VMOVDQU   Y4, (Bundle_First+at)(BX)      \
	VMOVDQU   Y5, (Bundle_Second+at)(BX)

// func descendAVX2(steps []step, bundles []Bundle)
// Plain twin: descendPlainly.
TEXT ·descendAVX2(SB), NOSPLIT, $0-48
	MOVQ steps_base+0(FP), SI
	MOVQ steps_len+8(FP), CX
	MOVQ bundles_base+24(FP), DI

next:
	DECQ         CX
	JL           done
	MOVL         step_from(SI), AX
	MOVL         step_to(SI), BX
	IMULQ        $Bundle__size, AX
	IMULQ        $Bundle__size, BX
	ADDQ         DI, AX
	ADDQ         DI, BX
	VPBROADCASTQ (step_Weight+Weight_First)(SI), Y0
	VPBROADCASTQ (step_Weight+Weight_Second)(SI), Y1
	RELAX(0)
	RELAX(32)
	ADDQ         $step__size, SI
	JMP          next

done:
	VZEROUPPER
	RET
