package firewalls

import (
	"context"
	"slices"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// The API applies a firewall to a server with no public address only when it creates the server.

// Topics of the run's notes.
const (
	// AddressGained has the server_id of each server that the plan gives a public address.
	AddressGained = "a server gains a public address"
	// PrivateServer has the name of each new server with no public address.
	PrivateServer = "a new server has no public address"
)

const noPublicAddress = "A firewall needs a server with a public address"

// CheckPublic fails the plan for servers that are to get a firewall and have no public address.
// Unknown says that there are more, whose ids only the apply will tell.
func CheckPublic(ctx context.Context, c *cloud.Client, change *tfkit.Change, at string, servers []int64, unknown bool) {
	if private := change.Run.Notes(PrivateServer); unknown && len(private) > 0 {
		change.Warn(at, noPublicAddress, "The new server %q has none. If it is among these, the apply will fail. %s",
			private[0].String("name"), cloud.PublicOnly)
	}
	if !change.Run.Refreshed() {
		return
	}
	for _, id := range servers {
		gains := slices.ContainsFunc(change.Run.Notes(AddressGained), func(note tfkit.Object) bool {
			return note.Int("server_id") == id
		})
		if live, err := c.Servers.Find(ctx, id); err == nil && !gains && !cloud.HasPublicIP(live) {
			change.Fail(at, noPublicAddress, "Server %q has none, so the API refuses to apply a firewall to it. %s "+
				"If an hcloud_primary_ip of this plan gives it one, apply that first.", live.Name, cloud.PublicOnly)
		}
	}
}
