package hetzner

import (
	"net/http"
	"slices"
	"time"
)

// The strict switches. --strict turns all on; a condition sets one alone.
const (
	strictServerLocks   = "hetzner-server-locks"
	strictConflicts     = "hetzner-conflicts"
	strictLateRelease   = "hetzner-late-release"
	strictTrimKeys      = "hetzner-trim-keys"
	strictShuffle       = "hetzner-shuffle"
	strictHighestSubnet = "hetzner-highest-subnet"
	strictRewrite       = "hetzner-rewrite"
	strictSpec          = "hetzner-spec"
	// switchDeafGuests is no part of --strict: only a condition turns it on.
	switchDeafGuests = "hetzner-deaf-guests"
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
	eraNoSecondaryTTL    = day(2026, time.November, 7)   // The day it was first seen; the change may be older [assumed].

	// today is the day that the simulator's knowledge dates from.
	today = day(2026, time.November, 30)
)

// passed reports whether a date of the catalogue lies behind the simulated API.
func (c *call) passed(t time.Time) bool { return t.Before(today) && c.env.Since(t) }

// unordered copies a list whose order the API does not promise [assumed].
func unordered[T any](c *call, items []T) []T {
	items = append([]T{}, items...)
	if c.env.Strict(strictShuffle) {
		c.env.Rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	return items
}

// serverLock refuses work on a server while something is being attached to it
// or it is rescaled, as the API once did [report].
func (c *call) serverLock(id int64, alsoDuring ...string) error {
	during := slices.Concat(alsoDuring, []string{
		"attach_volume", "detach_volume", "assign_floating_ip", "unassign_floating_ip",
		"attach_to_network", "detach_from_network", "change_server_type",
	})
	if c.env.Strict(strictServerLocks) && c.busy(id, during...) {
		return lockedKind("server")
	}
	return nil
}

// conflict refuses a change that overlaps another of the same object [spec].
func (c *call) conflict(noun string, id int64) error {
	if c.env.Strict(strictConflicts) && c.busy(id) {
		return refuse(http.StatusConflict, "conflict", spoken(noun)+" has changed during request")
	}
	return nil
}

// specOr picks the specification's error under strict rules, else the observed one.
func (c *call) specOr(specified, observed error) error {
	if c.env.Strict(strictSpec) {
		return specified
	}
	return observed
}
