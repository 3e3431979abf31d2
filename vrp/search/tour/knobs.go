package tour

var (
	kDepth, kWalk, kHeat, kCPU, kKeep, kRich, kBr, kPi, kEps, kAsc, kChains, kVary, kQuad, kHS, kDB = 50, 25, 20, 0, 5, 5, 4, 75, 10, 60, 300, 1, 2, 0, 0

	cpuSpent func() float64
)
