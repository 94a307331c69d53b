package hetzner

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/settle/settle/internal/lists"
)

// Retirement tells of a server type or an image that can no longer be ordered.
type Retirement struct {
	// Locations are where, if it is still offered elsewhere.
	Locations []string
	// LastDay is the last day on which the API still took it.
	LastDay   time.Time
	Successor string
}

// Retired looks a name up in the catalogue of today.
func Retired(name string) (Retirement, bool) {
	if i := builtIn.Images.byName[name]; i != nil && i.Deprecation.isOver() {
		return Retirement{LastDay: i.Deprecation.lastDay(), Successor: i.successor()}, true
	}
	t := builtIn.ServerTypes.byName[name]
	if t == nil {
		return Retirement{}, false
	}
	for _, terms := range t.Offers {
		if end := cmp.Or(t.Deprecation, terms.Deprecation); end.isOver() {
			retirement := Retirement{LastDay: end.lastDay(), Successor: t.successor(terms.In[0])}
			if t.Deprecation == nil {
				retirement.Locations = terms.In
			}
			return retirement, true
		}
	}
	return Retirement{}, false
}

// LastDayOfDatacenters is the last day on which the API still listed them.
func LastDayOfDatacenters() time.Time { return eraNoDatacenters.AddDate(0, 0, -1) }

func (d *deprecation) isOver() bool { return d != nil && d.UnavailableAfter.Before(today) }

// lastDay is the last one that begins before the end.
func (d *deprecation) lastDay() time.Time {
	return d.UnavailableAfter.Add(-time.Nanosecond).Truncate(24 * time.Hour)
}

// successor is the closest type of the same family and architecture that a location offers, and no smaller in memory.
func (t *serverType) successor(location string) string {
	offered := lists.Where(builtIn.ServerTypes.rows, func(other *serverType) bool {
		terms := other.Offers.in(location)
		return terms != nil && other.Deprecation == nil &&
			terms.Deprecation == nil && other.Architecture == t.Architecture
	})
	distance := func(other *serverType) float64 {
		d := math.Abs(math.Log2(other.Memory/t.Memory)) + math.Abs(math.Log2(float64(other.Cores)/float64(t.Cores)))/4
		if other.Memory < t.Memory {
			d += 10
		}
		if other.Category != t.Category {
			d += 100
		}
		return d
	}
	return slices.MinFunc(offered, func(a, b *serverType) int { return cmp.Compare(distance(a), distance(b)) }).Name
}

// successor is the oldest release of the same system that is not deprecated, if there is one.
func (i *image) successor() string {
	release := func(i *image) float64 {
		number, _ := strconv.ParseFloat(i.Version, 64) // One that is no number counts as the oldest.
		return number
	}
	offered := lists.Where(builtIn.Images.rows, func(other *image) bool {
		return other.Flavor == i.Flavor && other.Type == i.Type && other.Deprecation == nil
	})
	if len(offered) == 0 {
		return ""
	}
	return slices.MinFunc(offered, func(a, b *image) int { return cmp.Compare(release(a), release(b)) }).Name
}
