//go:build kernel

package lane

// Count is the number of lanes in a group. Only the generator reads this file.
const Count = 32
