package build

import (
	"geotour/internal/fault"
	"geotour/vrp"
)

func balanceRule() rule {
	return rule{options: map[vrp.Features]string{vrp.Balance: "balance"}, steps: steps{onCount: readBalance}}
}

func readBalance(r *reader) error {
	switch {
	case !r.options.Balance:
	case !r.Counted:
		return fault.Input("option balance needs a number of vehicles to share the work; give the option vehicles")
	case r.Size == 1:
		r.warnings.Add("option balance is ignored, as there is one vehicle")
	default:
		r.byPlace.Balance = true
	}
	return nil
}
