package rehearse

import (
	"maps"
	"math"
	"slices"

	"github.com/settle/settle/internal/sim/kernel"
)

// Cost is the net price of a month of all that the twin holds, less traffic.
type Cost struct {
	Currency string `json:"currency"`
	// Before and After are nil if objects cost something and none has a known price.
	Before *float64 `json:"before"`
	After  *float64 `json:"after"`
	// Unpriced are the objects that the sums leave out.
	Unpriced []string `json:"unpriced"`
}

func costOf(before, after Moment) Cost {
	cost, unpriced := Cost{}, map[string]bool{}
	sum := func(moment Moment) *float64 {
		total := 0.0
		for _, object := range kernel.Objects(moment.Projects) {
			if object.Price != nil {
				total, cost.Currency = total+object.Price.Monthly, object.Price.Currency
			} else if object.Unpriced() {
				unpriced[titleOf(object.Kind, object.Name, object.ID)] = true
			}
		}
		return new(math.Round(total*100) / 100)
	}
	cost.Before, cost.After = sum(before), sum(after)
	if cost.Unpriced = append(
		[]string{},
		slices.Sorted(maps.Keys(unpriced))...); cost.Currency == "" &&
		len(unpriced) > 0 {
		cost.Before, cost.After = nil, nil
	}
	return cost
}
