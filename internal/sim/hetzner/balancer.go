package hetzner

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type balancer struct {
	base
	Type      int64  `json:"type"`
	Location  string `json:"location"`
	Algorithm string `json:"algorithm"`
	Public    bool   `json:"public"`
	Network   int64  `json:"network,omitempty"`
	// A load balancer has either PrimaryIPs or, from the time before it could, Blocks of its own.
	PrimaryIPs []int64   `json:"primary_ips,omitempty"`
	Blocks     []*block  `json:"blocks,omitempty"`
	Services   []service `json:"services,omitempty"`
	Targets    []target  `json:"targets,omitempty"`
}

func (b *balancer) ref() ref { return ref{b.ID, "load_balancer"} }

var balancers = kind[*balancer]{
	noun: "load_balancer", plural: "load_balancers", table: func(w *world) *table[*balancer] { return &w.Balancers },
	conflicts: true,
}

var balancerTime = span{1, 5} // [assumed]

func balancerRoutes(r router) {
	balancers.actionRoutes(r)
	balancers.routes(r)
	onCreate(r, balancers, createBalancer)
	onUpdate(r, balancers, balancers.update)
	onDelete(r, balancers, deleteBalancer)
	onAction(r, balancers, "change_protection", balancers.protect)
	onAction(r, balancers, "change_dns_ptr", changeBalancerPointer)
	onAction(r, balancers, "attach_to_network", attachBalancer)
	onAction(r, balancers, "detach_from_network", detachBalancer)
	onBalancerChange(r, "change_type", changeBalancerType)
	onBalancerChange(r, "change_algorithm", func(_ *call, b *balancer, body algorithmBody) (effect, error) {
		return &changeBalancer{ID: b.ID, Algorithm: &body.Type}, body.check()
	})
	for name, public := range map[string]bool{"enable_public_interface": true, "disable_public_interface": false} {
		onBalancerChange(r, name, func(_ *call, b *balancer, _ none) (effect, error) {
			return &changeBalancer{ID: b.ID, Public: &public}, nil
		})
	}
	onBalancerChange(r, "add_service", func(_ *call, b *balancer, body serviceBody) (effect, error) {
		return &addService{b.ID, body}, nil
	})
	onBalancerChange(r, "update_service", func(_ *call, b *balancer, body serviceBody) (effect, error) {
		return &updateService{b.ID, body}, nil
	})
	onBalancerChange(r, "delete_service", func(_ *call, b *balancer, body serviceBody) (effect, error) {
		return &deleteService{b.ID, body}, nil
	})
	onBalancerChange(r, "add_target", func(_ *call, b *balancer, t target) (effect, error) {
		return &addTarget{b.ID, t}, nil
	})
	onBalancerChange(r, "remove_target", func(_ *call, b *balancer, t target) (effect, error) {
		return &removeTarget{b.ID, t}, nil
	})
	r.on(http.MethodGet, "load_balancers/*/metrics", notModelled)
}

// onBalancerChange serves an action that is all in its effect. Under strict rules,
// overlapping ones conflict [report].
func onBalancerChange[B any](r router, name string, plan func(*call, *balancer, B) (effect, error)) {
	command := name
	if name == "change_type" {
		command = "change_load_balancer_type" // [spec]
	}
	onAction(r, balancers, name, func(c *call, b *balancer, body B) (reply, error) {
		e, err := plan(c, b, body)
		if err := cmp.Or(err, c.conflict(balancers.noun, b.ID)); err != nil {
			return failed(err)
		}
		return c.accept(b.task(command, e))
	})
}

func (b *balancer) task(command string, e effect) task {
	return task{command: command, on: []ref{b.ref()}, takes: balancerTime, effect: e}
}

func (b *balancer) kind(c *call) *balancerType { return c.catalog().BalancerTypes.get(b.Type) }

func (b *balancer) blocks(c *call) []*block {
	return slices.Concat(b.Blocks, lists.Each(b.PrimaryIPs, func(id int64) *block {
		return &c.PrimaryIPs.get(id).block
	}))
}

func (b *balancer) render(c *call) obj {
	public := obj{"enabled": b.Public}
	for i, address := range b.blocks(c) {
		fields := obj{"ip": address.host(), "dns_ptr": orNull(address.hostPointer())}
		if i < len(b.PrimaryIPs) {
			fields["id"], fields["blocked"] = b.PrimaryIPs[i], false // [sdk]
		}
		public[address.family()] = fields
	}
	private := []obj{}
	if n := c.Networks.get(b.Network); n != nil {
		private = append(private, obj{"network": n.ID, "ip": n.Members.Get(b.ID).IP})
	}
	return b.with(obj{
		"public_net": public, "private_net": private, "location": c.show(c.place(b.Location)),
		"load_balancer_type": c.show(b.kind(c)), "algorithm": obj{"type": b.Algorithm}, "protection": b.protection(),
		"services":         lists.Each(b.Services, func(s service) obj { return s.render(c) }),
		"targets":          unordered(c, lists.Each(b.Targets, func(t target) obj { return b.renderTarget(c, t) })),
		"outgoing_traffic": 0, "ingoing_traffic": 0, "included_traffic": b.kind(c).Offers.includedTraffic(b.Location),
	})
}

// fits reports whether a type is large enough for what is configured [spec].
func (b *balancer) fits(t *balancerType) bool {
	return len(b.Services) <= t.MaxServices && len(b.Targets) <= t.MaxTargets &&
		len(b.certificates()) <= t.MaxCertificates
}

func (b *balancer) withinLimits(c *call) error {
	if !b.fits(b.kind(c)) {
		return refuse.OverLimit("load_balancer_type", "limit of the Load Balancer type reached") // [assumed]
	}
	return nil
}

type algorithmBody struct {
	Type string `json:"type"`
}

func (a algorithmBody) check() error {
	return validate.OneOf("type", a.Type, "round_robin", "least_connections") // [tests]
}

func changeBalancerType(c *call, b *balancer, body struct {
	Type idOrName `json:"load_balancer_type"`
}) (effect, error) {
	t := c.catalog().BalancerTypes.lookup(body.Type)
	if t == nil {
		return nil, errNoBalancerType
	}
	return &changeBalancer{ID: b.ID, Type: &t.ID}, nil
}

var (
	errNoBalancerType  = refuse.NotFound("load balancer type not found") // [assumed]
	errNoBalancerRoute = refuse.Unprocessable(
		"load_balancer_not_attached_to_network", "Load Balancer is not attached to a network",
	)
)

// changeBalancer sets the fields that are not nil.
type changeBalancer struct {
	ID        int64   `json:"id"`
	Type      *int64  `json:"type,omitempty"`
	Algorithm *string `json:"algorithm,omitempty"`
	Public    *bool   `json:"public,omitempty"`
}

func (e *changeBalancer) check(c *call) error {
	return c.Balancers.try(e.ID, func(b *balancer) error {
		switch {
		case e.Type != nil && !b.fits(c.catalog().BalancerTypes.get(*e.Type)):
			return refuse.Unprocessable( // [spec]
				"invalid_load_balancer_type", "Load Balancer type is too small for the configuration",
			)
		case valueOr(e.Public, true):
			return nil
		case b.Network == 0:
			return errNoBalancerRoute // [spec]
		case slices.ContainsFunc(b.Targets, target.isPublic):
			return refuse.Unprocessable( // [spec]
				"targets_without_use_private_ip", "Load Balancer has targets that use their public IP",
			)
		}
		return nil
	})
}

func (e *changeBalancer) apply(c *call) error {
	return c.Balancers.change(e.ID, func(b *balancer) {
		set(&b.Type, e.Type)
		set(&b.Algorithm, e.Algorithm)
		set(&b.Public, e.Public)
	})
}

func changeBalancerPointer(c *call, b *balancer, body pointerBody) (reply, error) {
	return c.changePointer(c.blockOf(b.ref(), body.address()), body, b.ref())
}

func attachBalancer(c *call, b *balancer, body attachBody) (reply, error) {
	n, err := c.idleNetwork(body.Network)
	if err := cmp.Or(err, c.conflict(balancers.noun, b.ID)); err != nil {
		return failed(err)
	}
	if b.Network != 0 {
		return failed(refuse.Unprocessable( // [tests]
			"load_balancer_already_attached", "Load Balancer is already attached to a network",
		))
	}
	m, err := n.draftMember(c, attachBody{IP: body.IP, Range: body.Range}, b.Location)
	if err != nil {
		return failed(err)
	}
	n.admit(b.ref(), m)
	b.Network = n.ID
	t := b.task("attach_to_network", &joinNetwork{membership{n.ID, b.ID}})
	t.on = append(t.on, networks.ref(n.ID))
	return c.accept(t)
}

func detachBalancer(c *call, b *balancer, body attachBody) (reply, error) {
	_, err := c.idleNetwork(body.Network)
	link := membership{body.Network, b.ID}
	if err := cmp.Or(err, link.exists(c), c.conflict(balancers.noun, b.ID)); err != nil {
		return failed(err)
	}
	t := b.task("detach_from_network", &leaveNetwork{link})
	t.on = append(t.on, networks.ref(body.Network))
	t.lingers = span{0, 5} // The network can stay listed after the success [tests].
	return c.accept(t)
}

// loseNetwork takes the private targets along [tests].
func (b *balancer) loseNetwork() {
	b.Network, b.Targets = 0, lists.Where(b.Targets, func(t target) bool { return !t.Private })
}
