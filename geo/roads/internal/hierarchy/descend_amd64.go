package hierarchy

import "golang.org/x/sys/cpu"

func descend(steps []step, bundles []Bundle) {
	if cpu.X86.HasAVX2 {
		descendAVX2(steps, bundles)
	} else {
		descendPlainly(steps, bundles)
	}
}

//go:noescape
func descendAVX2(steps []step, bundles []Bundle)
