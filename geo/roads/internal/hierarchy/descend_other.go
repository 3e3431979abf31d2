//go:build !amd64

package hierarchy

func descend(steps []step, bundles []Bundle) { descendPlainly(steps, bundles) }
