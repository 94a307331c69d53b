package hetzner

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

const (
	networksPerServer = 3 // [live]
	aliasesPerMember  = 5 // [live]
)

func serverNetworkRoutes(r router) {
	onServerAction(r, "attach_to_network", startAttachServer)
	onServerAction(r, "detach_from_network", startDetachServer)
	onServerAction(r, "change_alias_ips", startSetAliases)
}

// idleNetwork finds a network that may be changed now.
func (c *call) idleNetwork(id int64) (*network, error) {
	n, err := networks.byID(c, id)
	return n, cmp.Or(err, c.conflict(networks.noun, id))
}

// fitsBeside checks one more network for a server that has the others.
func (c *call) fitsBeside(n *network, others []int64) error {
	switch {
	case slices.Contains(others, n.ID):
		return refuse.Unprocessable("server_already_attached", "server is already attached to the network") // [live]
	case len(others) >= networksPerServer:
		return refuse.OverLimit("networks_per_server", "network limit of the server reached")
	case slices.ContainsFunc(others, func(id int64) bool { return c.Networks.get(id).Range.Overlaps(n.Range) }):
		return refuse.Unprocessable("networks_overlap", "networks of a server must not overlap") // [live]
	}
	return nil
}

func startAttachServer(c *call, s *server, body attachBody) (reply, error) {
	n, err := c.idleNetwork(body.Network)
	if err != nil {
		return failed(err)
	}
	if len(body.Aliases) > aliasesPerMember {
		return failed(refuse.New(http.StatusForbidden, "invalid_input", "alias ips limit reached")) // [live]
	}
	m, err := n.draftMember(c, body, s.Location)
	if err := cmp.Or(c.fitsBeside(n, s.Networks), err); err != nil {
		return failed(err)
	}
	return created(obj{"action": c.attachServer(s, n, m, nil)})
}

// memberTask belongs to the network, so the server's own list of actions lacks it [live].
func memberTask(command string, n *network, s *server, takes span, e effect) task {
	return task{command: command, on: []ref{networks.ref(n.ID), s.ref()}, takes: takes, effect: e}
}

func (c *call) attachServer(s *server, n *network, m *member, queue *time.Time) *action {
	tail := c.env.Rand.Uint32()
	m.MAC = fmt.Sprintf("86:00:00:%02x:%02x:%02x", byte(tail>>16), byte(tail>>8), byte(tail)) // [spec]
	n.admit(s.ref(), m)
	s.Networks = append(s.Networks, n.ID)
	t := memberTask("attach_to_network", n, s, span{2, 8}, &joinNetwork{membership{n.ID, s.ID}}) // [live]
	t.queue = queue
	return c.start(t)
}

func startDetachServer(c *call, s *server, body attachBody) (reply, error) {
	n, err := c.idleNetwork(body.Network)
	link := membership{body.Network, s.ID}
	if err := cmp.Or(err, link.exists(c)); err != nil {
		return failed(err)
	}
	if c.busyWith(s.ref(), n.ID, "detach_from_network") {
		return failed(refuse.LockedKind(servers.noun)) // [assumed]
	}
	return c.accept(memberTask("detach_from_network", n, s, span{0, 5}, &leaveNetwork{link})) // [live]
}

func startSetAliases(c *call, s *server, body attachBody) (reply, error) {
	aliases, parseErr := parseAddresses("alias_ips", body.Aliases...)
	n, err := c.idleNetwork(body.Network)
	if err := cmp.Or(parseErr, err); err != nil {
		return failed(err)
	}
	if body.Aliases == nil {
		return failed(refuse.MissingField("alias_ips")) // [spec]
	}
	if len(aliases) > aliasesPerMember {
		return failed(refuse.Invalid("alias ips limit reached")) // [live]
	}
	return c.accept(memberTask( // [live]
		"change_alias_ips", n, s, span{6, 8}, &setAliases{membership{n.ID, s.ID}, aliases},
	))
}

// setAliases replaces the list [spec].
type setAliases struct {
	membership
	Aliases []netip.Addr `json:"aliases"`
}

func (e *setAliases) check(c *call) error {
	if err := e.exists(c); err != nil {
		return err
	}
	n := c.Networks.get(e.Network)
	return n.checkAliases(n.Members.Get(e.Member), e.Aliases)
}

func (e *setAliases) apply(c *call) error {
	return c.Networks.change(e.Network, func(n *network) {
		m := n.Members.Get(e.Member)
		n.release(m)
		m.Aliases = e.Aliases
		n.hold(m)
	})
}
