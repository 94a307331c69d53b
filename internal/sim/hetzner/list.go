package hetzner

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

const (
	defaultPerPage = 25 // [live]
	maxPerPage     = 50 // A larger wish is clamped [live].
)

// sorted orders rows by the request's sort parameters, and leaves them by id without one [live].
func sorted[T any](c *call, rows []T, orders map[string]func(a, b T) int, loose bool) ([]T, error) {
	wishes := c.req.Query["sort"]
	if len(wishes) > 0 {
		rows = slices.Clone(rows)
	}
	for _, wish := range slices.Backward(wishes) {
		field, direction, _ := strings.Cut(wish, ":")
		compare := orders[field]
		switch {
		case compare != nil && (direction == "" || direction == "asc"):
			slices.SortStableFunc(rows, compare)
		case compare != nil && direction == "desc":
			slices.SortStableFunc(rows, func(a, b T) int { return compare(b, a) })
		case !loose:
			return nil, refuse.Invalid("invalid sort value") // Some kinds ignore it instead [live].
		}
	}
	return rows, nil
}

// positive reads a paging parameter. Zero means the default [live].
func (c *call) positive(parameter string, fallback int) (int, error) {
	text := c.req.Query.Get(parameter)
	if text == "" || text == "0" {
		return fallback, nil
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, refuse.InvalidField("Must be a positive integer.", parameter) // [assumed]
	}
	return int(n), nil
}

func renderAll[T renderer](c *call, rows []T) []obj {
	return lists.Each(rows, func(item T) obj { return c.show(item) })
}

func page[T renderer](c *call, key string, rows []T, most int) (reply, error) {
	number, numberErr := c.positive("page", 1)
	size, sizeErr := c.positive("per_page", defaultPerPage)
	if err := cmp.Or(numberErr, sizeErr); err != nil {
		return failed(err)
	}
	size = min(size, most)
	last := max((len(rows)+size-1)/size, 1)
	var previous, next any // A page past the end has neither [live].
	if number > 1 && number <= last {
		previous = number - 1
	}
	if number < last {
		next = number + 1
	}
	from := min((number-1)*size, len(rows))
	return ok(obj{
		key: renderAll(c, rows[from:min(from+size, len(rows))]),
		"meta": obj{"pagination": obj{
			"page": number, "per_page": size, "previous_page": previous, "next_page": next,
			"last_page": last, "total_entries": len(rows),
		}},
	})
}
