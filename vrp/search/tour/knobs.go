package tour

var (
	kNew, kDepth, kCuts, kWalk, kVary, kBatch, kHeat, kNear, kQuad, kTab, kCPU = 0, 10, 3, 20, 0, 32, 0, 5, 1, 9, 0

	stat     [4]int
	cpuSpent func() float64
	hook     = func(*graph) {}
)
