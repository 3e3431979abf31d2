package geo

// FilledTable returns the table of n places whose costs, row by row, are worked out already. It keeps the
// slice. The costs are 0 on the diagonal, and elsewhere Unreachable or at most MaxCost. Symmetric says that
// they are known to be so; if not, they are compared.
func FilledTable(n int, costs []Cost, scale float64, symmetric bool) *Table {
	t := &Table{places: n, costs: costs, scale: scale}
	t.symmetric = symmetric || t.mirrors()
	return t
}
