package hetzner

import (
	"cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

type balancerBody struct {
	Name      string         `json:"name"`
	Labels    label.Set      `json:"labels"`
	Type      idOrName       `json:"load_balancer_type"`
	Algorithm *algorithmBody `json:"algorithm"`
	Location  idOrName       `json:"location"`
	Zone      string         `json:"network_zone"`
	Public    *bool          `json:"public_interface"`
	Network   int64          `json:"network"`
	Services  []serviceBody  `json:"services"`
	Targets   []target       `json:"targets"`
	PublicNet struct {
		IPv4 int64 `json:"ipv4"`
		IPv6 int64 `json:"ipv6"`
	} `json:"public_net"`
}

func (b balancerBody) validate() error {
	if (b.Location == "") == (b.Zone == "") {
		return refuse.InvalidField("Exactly one must be given.", "location", "network_zone") // [spec]
	}
	return cmp.Or(b.algorithm().check(), cmp.Or(lists.Each(b.Targets, target.validate)...))
}

func (b balancerBody) algorithm() algorithmBody {
	return valueOr(b.Algorithm, algorithmBody{"round_robin"}) // [spec]
}

func (c *call) draftBalancer(body balancerBody) (*balancer, error) {
	t := c.catalog().BalancerTypes.lookup(body.Type)
	if t == nil {
		return nil, errNoBalancerType
	}
	l := c.catalog().Locations.lookup(body.Location)
	if body.Zone != "" {
		// The API picks one [spec].
		l = lists.First(c.catalog().Locations.rows, func(l *location) bool { return l.Zone == body.Zone })
	}
	if l == nil {
		return nil, refuse.InvalidField("location or network zone not found", "location", "network_zone") // [assumed]
	}
	b := &balancer{
		Type: t.ID, Location: l.Name, Algorithm: body.algorithm().Type,
		Public: valueOr(body.Public, true), Network: body.Network,
	}
	for _, wanted := range body.Services {
		s, err := b.draftService(c, wanted)
		if err != nil {
			return nil, err
		}
		b.Services = append(b.Services, s)
	}
	for _, wanted := range body.Targets {
		if err := b.checkTarget(c, wanted); err != nil {
			return nil, err
		}
		b.Targets = append(b.Targets, wanted)
	}
	return b, nil
}

func createBalancer(c *call, body balancerBody) (reply, error) {
	n := c.Networks.get(body.Network)
	if n == nil && body.Network != 0 {
		return failed(refuse.NotFound(networks.missing))
	}
	b, err := c.draftBalancer(body)
	if err := cmp.Or(err, balancers.admit(c, body.Name), c.Addresses.check(ipv4)); err != nil {
		return failed(err)
	}
	wanted := []wantedIP{{ipv4, body.PublicNet.IPv4}, {ipv6, body.PublicNet.IPv6}} // [sdk]
	if c.env.Since(eraBalancerIPs) {
		err = c.checkWantedIPs(wanted, b.Location)
	}
	var m *member
	if n != nil && err == nil {
		m, err = n.draftMember(c, attachBody{}, b.Location)
	}
	if err != nil {
		return failed(err)
	}
	b.base = c.newBase(body.Name, body.Labels)
	c.Balancers.add(b)
	if n != nil {
		n.admit(b.ref(), m)
	}
	for _, ip := range wanted {
		if c.env.Since(eraBalancerIPs) {
			b.PrimaryIPs = append(b.PrimaryIPs, c.claimPrimaryIP(ip, b.ref(), b.Location).ID) // [assumed]
		} else {
			b.Blocks = append(b.Blocks, &block{Range: c.takeAddress(ip.family)})
		}
	}
	return created(obj{"load_balancer": b, "action": c.start(b.task("create_load_balancer", &finishBalancer{b.ID}))})
}

type finishBalancer struct {
	ID int64 `json:"id"`
}

func (*finishBalancer) apply(*call) error { return nil }

func (e *finishBalancer) undo(c *call) {
	if b := c.Balancers.get(e.ID); b != nil {
		c.returnPrimaryIPs(b.ID, b.PrimaryIPs...)
		c.dropBalancer(b)
	}
}

// deleteBalancer got its action in October 2026 [sdk]. The load balancer stays until that ends [assumed].
func deleteBalancer(c *call, b *balancer) (reply, error) {
	if c.env.Since(eraBalancerIPs) {
		return c.accept(b.task("delete_load_balancer", &dropBalancer{b.ID}))
	}
	c.dropBalancer(b)
	return noContent()
}

type dropBalancer finishBalancer

func (e *dropBalancer) apply(c *call) error {
	if b := c.Balancers.get(e.ID); b != nil {
		c.dropBalancer(b)
	}
	return nil
}

func (c *call) dropBalancer(b *balancer) {
	c.Balancers.remove(b.ID)
	c.dropMember(b.Network, b.ID)
	for _, id := range b.PrimaryIPs {
		c.releasePrimaryIP(id, b.ID)
	}
	for _, own := range b.Blocks {
		c.Addresses.give(own.Range)
	}
}
