package provider

import (
	"context"
	"slices"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// The API applies a firewall to a server with no public address only when it creates the server.

// Topics of the run's notes.
const (
	// addressGained has the server_id of each server that the plan gives a public address.
	addressGained = "a server gains a public address"
	// privateServer has the name of each new server with no public address.
	privateServer = "a new server has no public address"
)

const noPublicAddress = "A firewall needs a server with a public address"

func planServerFirewalls(ctx context.Context, c *cloud.Client, change *tfkit.Change) {
	want := publicNet(change.Object)
	public := want[0].Enabled || want[1].Enabled
	switch {
	case change.Creating() && !public:
		change.Run.Note(privateServer, object{"name": change.Get("name")})
	case change.Creating() || change.Replacing():
	case public && change.Changed("public_net"):
		change.Run.Note(addressGained, object{"server_id": change.Prior.Int("id")})
	case !public && change.Changed("firewall_ids"):
		added := lists.Without(change.Ints("firewall_ids"), change.Prior.Ints("firewall_ids")...)
		if len(added) > 0 || !change.Known("firewall_ids") {
			checkPublic(ctx, c, change, "firewall_ids", []int64{change.Prior.Int("id")}, false)
		}
	}
}

// checkPublic fails the plan for servers that are to get a firewall and have no public address.
// Unknown says that there are more, whose ids only the apply will tell.
func checkPublic(ctx context.Context, c *cloud.Client, change *tfkit.Change, at string, servers []int64, unknown bool) {
	if private := change.Run.Notes(privateServer); unknown && len(private) > 0 {
		change.Warn(at, noPublicAddress, "The new server %q has none. If it is among these, the apply will fail. %s",
			private[0].String("name"), cloud.PublicOnly)
	}
	if !change.Run.Refreshed() {
		return
	}
	for _, id := range servers {
		gains := slices.ContainsFunc(change.Run.Notes(addressGained), func(note object) bool {
			return note.Int("server_id") == id
		})
		if live, err := c.Servers.Find(ctx, id); err == nil && !gains && !cloud.HasPublicIP(live) {
			change.Fail(at, noPublicAddress, "Server %q has none, so the API refuses to apply a firewall to it. %s "+
				"If an hcloud_primary_ip of this plan gives it one, apply that first.", live.Name, cloud.PublicOnly)
		}
	}
}
