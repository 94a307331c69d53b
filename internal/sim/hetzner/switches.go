package hetzner

import (
	"net/http"
	"slices"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/kernel"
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
	// These are no part of --strict: only a condition turns them on.
	switchDeafGuests = "hetzner-deaf-guests"
	switchNoVSwitch  = "hetzner-no-vswitch"
)

var switches = []string{
	strictServerLocks, strictConflicts, strictLateRelease, strictTrimKeys, strictShuffle,
	strictHighestSubnet, strictRewrite, strictSpec, switchDeafGuests, switchNoVSwitch,
}

// unordered copies a list whose order the API does not promise [assumed].
func unordered[T any](c *call, items []T) []T { return kernel.Unordered(c.env, strictShuffle, items) }

// serverLock refuses work on a server while something is being attached to it
// or it is rescaled, as the API once did [report].
func (c *call) serverLock(id int64, alsoDuring ...string) error {
	during := slices.Concat(alsoDuring, []string{
		"attach_volume", "detach_volume", "assign_floating_ip", "unassign_floating_ip",
		"attach_to_network", "detach_from_network", "change_server_type",
	})
	if c.env.Strict(strictServerLocks) && c.busy(servers.ref(id), during...) {
		return refuse.LockedKind("server")
	}
	return nil
}

// conflict refuses a change that overlaps another of the same object [spec].
func (c *call) conflict(noun string, id int64) error {
	if c.env.Strict(strictConflicts) && c.busy(ref{id, noun}) {
		return refuse.New(http.StatusConflict, "conflict", spoken(noun)+" has changed during request")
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
