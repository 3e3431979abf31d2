package routes

// P holds the settings that are being tuned.
var P = [24]float64{0: 0.5, 1: 10, 2: 10, 8: 30, 10: 1.0, 11: 0.02, 21: 1, 22: 3168, 23: 0.1}
