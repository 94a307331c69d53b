package products

import (
	"slices"
	"time"

	"github.com/settle/settle/internal/sim/ionos/wire"
)

// lockTime is how long a LAN stays locked after a delete. The official provider sleeps as long. [tests]
const lockTime = 15 * time.Second

// network names the properties in each of a kind's "connections".
type network struct {
	lan       string
	addresses []string
	// lingers is how long the LAN stays locked after a delete.
	lingers time.Duration
}

// connection is an item's place in a LAN.
type connection struct {
	datacenter, lan string
	addresses       []string
}

// lock keeps a LAN from being deleted.
type lock struct {
	Datacenter string    `json:"datacenter"`
	LAN        string    `json:"lan"`
	By         string    `json:"by"`
	Until      time.Time `json:"until"`
}

func connectionRecord(name string, fields ...field) field {
	return record(name, append([]field{title("datacenterId"), title("lanId")}, fields...)...)
}

// oneConnection is the list of one connection that most clusters have. [sdk]
func oneConnection(address field) field {
	return listOf(connectionRecord("connections", address.must()), 1, 1).must()
}

func (n *network) connections(p props) (found []connection) {
	if n == nil {
		return nil
	}
	for _, entry := range p.Children("connections") {
		c := connection{datacenter: entry.Str("datacenterId"), lan: entry.Str(n.lan)}
		for _, name := range n.addresses {
			for _, text := range append(entry.Strs(name), entry.Str(name)) {
				if prefix := wire.Range(text); prefix.IsValid() {
					c.addresses = append(c.addresses, prefix.Addr().String())
				}
			}
		}
		found = append(found, c)
	}
	return found
}

func (it *item) connections() []connection { return it.kind().network.connections(it.Props) }

// checkConnections wants LANs that exist, are private and are in the product's location. [assumed]
func (c change) checkConnections() *refusal {
	if !c.changes("connections") {
		return nil
	}
	for _, to := range c.kind().network.connections(c.next) {
		switch location, lan := c.Cloud.Location(to.datacenter), c.Cloud.LAN(to.datacenter, to.lan); {
		case location == "":
			return invalid("connections", "The data center %s does not exist", to.datacenter)
		case wire.Metro(location) != c.Region:
			return invalid("connections", "The data center is in %s, not in %s", location, c.Region)
		case lan == nil:
			return invalid("connections", "The LAN %s does not exist", to.lan)
		case lan.Is("public"):
			return invalid("connections", "The LAN %s is public, and must be private", to.lan)
		}
	}
	return nil
}

func (s Scope) lockLANs(it *item) {
	for _, to := range it.connections() {
		s.Locks = append(s.Locks, lock{to.datacenter, to.lan, it.Kind, s.Now.Add(s.Scale(it.kind().network.lingers))})
	}
}

// HolderOf names the kind of item that uses or has just used a LAN, or "".
// With no LAN, any of the data center's counts.
func (s Scope) HolderOf(datacenterID, lanID string) string {
	for _, it := range s.everything() {
		if slices.ContainsFunc(it.connections(), func(to connection) bool {
			return to.datacenter == datacenterID && (lanID == "" || to.lan == lanID)
		}) {
			return it.Kind
		}
	}
	for _, l := range s.Locks {
		if l.Datacenter == datacenterID && l.LAN == lanID && s.Now.Before(l.Until) {
			return l.By
		}
	}
	return ""
}
