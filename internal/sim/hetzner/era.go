package hetzner

import (
	"time"
)

func day(year int, month time.Month, d int) time.Time {
	return time.Date(year, month, d, 0, 0, 0, 0, time.UTC)
}

// The days on which the API changed.
var (
	eraActionsByID       = day(2025, time.January, 30)   // [spec]
	eraUnassignFirst     = day(2026, time.May, 1)        // [spec]
	eraNoDatacenterField = day(2026, time.July, 1)       // [sdk]
	eraNetworkMembers    = day(2026, time.September, 15) // [docs]
	eraUnassignedType    = day(2026, time.September, 23) // [live]
	eraExplicitNull      = day(2026, time.September, 30) // [docs]
	eraNoDatacenters     = day(2026, time.October, 1)    // [live]
	eraBalancerIPs       = day(2026, time.October, 5)    // [sdk]
	eraVolumeAssignee    = day(2026, time.October, 27)   // [docs]
	eraNoDeprecatedField = day(2026, time.November, 2)   // [live]
	// The day it was first seen; the change may be older [assumed].
	eraNoSecondaryTTL = day(2026, time.November, 7)

	// today is the day that the simulator's knowledge dates from.
	today = day(2026, time.November, 30)
)

// passed reports whether a date of the catalogue lies behind the simulated API.
func (c *call) passed(t time.Time) bool { return t.Before(c.catalog().AsOf) && c.env.Since(t) }
