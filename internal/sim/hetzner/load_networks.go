package hetzner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

func (l *loader) network(b base, a struct {
	rangeBody
	Subnets      []subnetBody
	Routes       []routeBody
	ExposeRoutes bool `json:"expose_routes_to_vswitch"`
}) (*network, error) {
	n := &network{base: b, Range: parseRange(a.Range), ExposeRoutes: a.ExposeRoutes}
	if !n.Range.IsValid() {
		return nil, fmt.Errorf("%q is no IPv4 range", a.Range)
	}
	notIPv4 := func(what, text string) {
		l.notes.Add("the %s %s of %s is not IPv4, so it has no effect", what, text, title(networks.noun, b.ID, b.Name))
	}
	for _, s := range a.Subnets {
		if p := parseRange(s.Range); p.IsValid() {
			n.Subnets = append(n.Subnets, &subnet{Range: p, Type: s.Type, Zone: s.Zone, VSwitch: s.VSwitch})
		} else {
			notIPv4("subnet", s.Range)
		}
	}
	for _, r := range a.Routes {
		if r.route().Destination.IsValid() {
			n.Routes = append(n.Routes, r.route())
		} else {
			notIPv4("route", r.Destination)
		}
	}
	return n, nil
}

type memberAnswer struct {
	attachBody
	MAC string `json:"mac_address"`
}

// join puts a server or a load balancer into a network, if the twin has a place for it there.
func (l *loader) join(holder ref, b base, a memberAnswer) bool {
	n := l.Networks.get(a.Network)
	addresses, err := parseAddresses("ip", append([]string{a.IP}, a.Aliases...)...)
	if n == nil || err != nil || n.subnetOf(addresses[0]) == nil || n.Members.Get(holder.ID) != nil {
		l.dangling(holder.Type, b, networks.noun, a.Network)
		return false
	}
	n.admit(holder, &member{IP: addresses[0], Aliases: addresses[1:], MAC: a.MAC})
	return true
}

// targetAnswer is what a firewall applies to, or a load balancer sends to.
type targetAnswer struct {
	Type     string
	Server   struct{ ID int64 }
	Selector struct{ Selector string } `json:"label_selector"`
	Address  struct{ IP string }       `json:"ip"`
	Private  bool                      `json:"use_private_ip"`
	Matched  []targetAnswer            `json:"applied_to_resources"`
}

func (l *loader) target(owner string, a targetAnswer) (t target, modelled bool) {
	t = target{Type: a.Type, Private: a.Private}
	var err error
	switch a.Type {
	case "server":
		t.Server.ID = a.Server.ID
	case "ip":
		t.Address.IP, err = netip.ParseAddr(a.Address.IP)
	case "label_selector":
		t.Selector, err = label.ParseText(a.Selector.Selector)
	default:
		err = errors.ErrUnsupported
	}
	if err != nil {
		l.notes.Add("the target %q of %s is shown as it was read, and has no effect",
			cmp.Or(a.Selector.Selector, a.Address.IP, a.Type), owner)
	}
	return t, err == nil
}

func (l *loader) firewall(b base, a struct {
	Rules   []rule
	Targets []targetAnswer `json:"applied_to"`
}) (*firewall, error) {
	f := &firewall{base: b, Rules: a.Rules}
	for _, applied := range a.Targets {
		t, modelled := l.target(title(firewalls.noun, b.ID, b.Name), applied)
		if modelled && t.Type == "server" {
			f.Servers.Set(t.Server.ID, true)
		} else if modelled && t.Selector != nil {
			f.Selectors = append(f.Selectors, t.Selector)
		}
		for _, matched := range applied.Matched {
			if id := matched.Server.ID; id != 0 && !f.covers(id) {
				f.Servers.Set(id, false)
			}
		}
	}
	return f, nil
}

type balancerAnswer struct {
	placeAnswer
	Type      json.RawMessage `json:"load_balancer_type"`
	Algorithm algorithmBody
	Services  []serviceBody
	Targets   []targetAnswer
	Private   []memberAnswer `json:"private_net"`
	Public    struct {
		Enabled    bool
		IPv4, IPv6 addressAnswer
	} `json:"public_net"`
}

func (l *loader) balancer(common base, a balancerAnswer) (*balancer, error) {
	location, err := l.locate(a.placeAnswer)
	t := embedded(l, balancerTypeKind, a.Type, l.balancerType)
	if err != nil || t == nil {
		return nil, cmp.Or(err, errors.New("its answer names no type"))
	}
	b := &balancer{base: common, Type: t.ID, Location: location, Algorithm: a.Algorithm.Type, Public: a.Public.Enabled}
	for _, address := range []addressAnswer{a.Public.IPv4, a.Public.IPv6} {
		if id := l.claim(address, b.ref(), location); id != 0 {
			b.PrimaryIPs = append(b.PrimaryIPs, id)
		} else if own, err := l.block(address); err == nil {
			b.Blocks = append(b.Blocks, &own)
		}
	}
	for _, attachment := range a.Private {
		if b.Network != 0 {
			l.dangling(balancers.noun, common, networks.noun, attachment.Network)
		} else if l.join(b.ref(), common, attachment) {
			b.Network = attachment.Network
		}
	}
	b.Services = lists.Each(a.Services, func(s serviceBody) service { return s.over(s.defaults()) })
	for _, live := range a.Targets {
		if t, modelled := l.target(title(balancers.noun, b.ID, b.Name), live); modelled {
			b.Targets = append(b.Targets, t)
		}
	}
	return b, nil
}

func (l *loader) certificate(b base, a struct {
	Type, Fingerprint string
	PEM               string   `json:"certificate"`
	Domains           []string `json:"domain_names"`
	NotBefore         string   `json:"not_valid_before"`
	NotAfter          string   `json:"not_valid_after"`
	Status            struct{ Error *refuse.Error }
}) (*certificate, error) {
	cert := &certificate{base: b, Type: a.Type, Domains: a.Domains, PEM: a.PEM, Failure: a.Status.Error}
	cert.Fingerprint = strings.ToLower(a.Fingerprint)
	cert.NotBefore, _ = time.Parse(time.RFC3339, a.NotBefore) // A certificate that is not issued has neither.
	cert.NotAfter, _ = time.Parse(time.RFC3339, a.NotAfter)
	return cert, nil
}
