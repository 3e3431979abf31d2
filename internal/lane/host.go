//go:build !kernel

package lane

// Count is the number of lanes in a group.
const Count = 1
