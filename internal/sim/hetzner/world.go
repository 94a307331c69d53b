package hetzner

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/records"
)

// world is one project. Its JSON is the stored form; unexported fields are indexes.
type world struct {
	// Catalog is set in a twin. Other projects share the built-in one.
	Catalog *catalogue `json:"catalog,omitempty"`
	// LastID serves all kinds, so a mixed-up id finds nothing. Only a twin can have one id in two kinds.
	LastID        int64                 `json:"last_id"`
	Addresses     addressPool           `json:"addresses"`
	RequestBucket kernel.Bucket         `json:"request_bucket"`
	ActionBucket  kernel.Bucket         `json:"action_bucket"`
	Queue         kernel.Queue[event]   `json:"queue"`
	Actions       records.List[*action] `json:"actions"`

	SSHKeys         table[*sshKey]         `json:"ssh_keys"`
	Servers         table[*server]         `json:"servers"`
	Images          table[*image]          `json:"images"`
	PrimaryIPs      table[*primaryIP]      `json:"primary_ips"`
	FloatingIPs     table[*floatingIP]     `json:"floating_ips"`
	Networks        table[*network]        `json:"networks"`
	Firewalls       table[*firewall]       `json:"firewalls"`
	Volumes         table[*volume]         `json:"volumes"`
	PlacementGroups table[*placementGroup] `json:"placement_groups"`
	Balancers       table[*balancer]       `json:"load_balancers"`
	Certificates    table[*certificate]    `json:"certificates"`
	Zones           table[*zone]           `json:"zones"`
	StorageBoxes    table[*storageBox]     `json:"storage_boxes"`

	// open holds, by object, the actions whose effect is still to come.
	open map[ref][]*action
	// watching and pools serve the events.
	watching bool
	pools    map[int64]*pool
}

// UnmarshalJSON restores the indexes too.
func (w *world) UnmarshalJSON(data []byte) error {
	type stored world
	if err := json.Unmarshal(data, (*stored)(w)); err != nil {
		return err
	}
	for _, a := range w.Actions.All() {
		if a.Open {
			w.track(a)
		}
	}
	return nil
}

// nouns are the kinds of object that a project holds.
var nouns = []string{
	"ssh_key", "server", "image", "primary_ip", "floating_ip", "network", "firewall", "volume",
	"placement_group", "load_balancer", "certificate", "zone", "storage_box",
}

// tableOf is nil for what is not one of the nouns.
func (w *world) tableOf(noun string) anyTable {
	if i := slices.Index(nouns, noun); i >= 0 {
		return [...]anyTable{
			&w.SSHKeys, &w.Servers, &w.Images, &w.PrimaryIPs, &w.FloatingIPs, &w.Networks, &w.Firewalls, &w.Volumes,
			&w.PlacementGroups, &w.Balancers, &w.Certificates, &w.Zones, &w.StorageBoxes,
		}[i]
	}
	return nil
}

// baseOf is nil for an object that the project does not hold.
func (w *world) baseOf(object ref) *base {
	if t := w.tableOf(object.Type); t != nil {
		return t.baseOf(object.ID)
	}
	return nil
}

// firstID lies above every id of the catalogue.
const firstID = 400_000_000

func (c *call) newBase(name string, l label.Set) base {
	c.LastID = max(c.LastID, firstID) + 1 + c.env.Rand.Int64N(9)
	if l == nil {
		l = label.Set{} // An answer's labels are never null [tests].
	}
	id := cmp.Or(c.chosenID, c.LastID)
	c.chosenID = 0
	return base{ID: id, Name: name, Labels: l, Created: c.env.Now}
}

// quota refuses one more object of a kind. A condition sets the cap.
func (c *call) quota(noun string, count int) error {
	if limit, set := c.env.Conditions.Quotas[noun]; set && count >= limit {
		return refuse.OverLimit(noun+"_limit", spoken(noun)+" limit exceeded") // [live]
	}
	return nil
}
