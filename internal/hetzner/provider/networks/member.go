package networks

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// member is the argument that names who has a place, in a resource that is that place.
type member string

const (
	serverMember   member = "server_id"
	balancerMember member = "load_balancer_id"
)

var placeID = tfkit.String("The member's and the network's ids, joined by `-`.")

func planPlaceResource(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if PlanPlace(ctx, c, change, "ip", change.Prior, change.Config, change.Object) {
		for _, name := range []string{"network_id", "subnet_id", "ip"} {
			if change.Changed(name) {
				change.Replace(name)
			}
		}
		change.Warn("", "A private address changes",
			"The member leaves the network and joins again, so %s is unreachable from then on.",
			change.Prior.String("ip"))
	}
	return nil
}

// noteFreedAddress tells the run's other plans that a place's address becomes free.
func noteFreedAddress(removal *tfkit.Removal) {
	removal.Run.Note(addressFreed(Attachment(removal.Prior).Network, removal.Prior.String("ip")), nil)
}

func (m member) key(place tfkit.Object) string {
	return cloud.LinkID(place.Int(string(m)), Attachment(place).Network)
}

func (m member) importPlace(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	first, network, err := kit.SplitIDs(id, "-", strings.ToUpper(string(m))+"-NETWORK_ID")
	return tfkit.Object{"id": cloud.LinkID(first, network), string(m): first, "network_id": network}, err
}

func (m member) placeOrphans(_ context.Context, _ *cloud.Client, planned tfkit.Object) ([]string, error) {
	id := cloud.LinkID(planned.Int(string(m)), planned.Int("network_id"))
	return kit.Candidate(planned, id, string(m), "network_id")
}
