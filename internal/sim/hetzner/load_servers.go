package hetzner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
)

func (l *loader) sshKey(b base, a struct {
	PublicKey   string `json:"public_key"`
	Fingerprint string
}) (*sshKey, error) {
	return &sshKey{b, a.PublicKey, a.Fingerprint}, nil
}

func (l *loader) volume(b base, a struct {
	placeAnswer
	Size           int
	Format, Status string
	Server         int64
}) (*volume, error) {
	location, err := l.locate(a.placeAnswer)
	v := &volume{base: b, Size: a.Size, Location: location, Format: a.Format, Ready: a.Status != "creating"}
	l.expectServer(volumes.noun, b, a.Server, &v.Server)
	return v, err
}

// addressAnswer is a public address, by itself or within the answer of its holder.
type addressAnswer struct {
	ID int64
	IP string
	// Pointers are a list, or the one name of the address.
	Pointers json.RawMessage `json:"dns_ptr"`
}

func (l *loader) block(a addressAnswer) (block, error) {
	var b block
	if address, err := netip.ParseAddr(a.IP); err == nil {
		b.Range, _ = address.Prefix(min(address.BitLen(), 64)) // The length fits the family.
	} else if b.Range, err = netip.ParsePrefix(a.IP); err != nil {
		return b, fmt.Errorf("%q is no IP address", a.IP)
	}
	l.Addresses.exclude(b.Range)
	var entries []struct {
		IP   string
		Name string `json:"dns_ptr"`
	}
	usual, names := b.hostPointer(), map[string]string{}
	if json.Unmarshal(a.Pointers, &entries) != nil {
		var name string
		_ = json.Unmarshal(a.Pointers, &name) // The overlay keeps any other form.
		names[b.host().String()] = name
	}
	for _, entry := range entries {
		if address, err := netip.ParseAddr(entry.IP); err == nil {
			names[address.String()] = entry.Name
		}
	}
	for address, name := range names {
		if name != "" && name != usual {
			b.point(address, name)
		}
	}
	return b, nil
}

func (l *loader) primaryIP(b base, a struct {
	addressAnswer
	placeAnswer
	AutoDelete   bool   `json:"auto_delete"`
	Assignee     int64  `json:"assignee_id"`
	AssigneeType string `json:"assignee_type"`
}) (*primaryIP, error) {
	location, placeErr := l.locate(a.placeAnswer)
	address, err := l.block(a.addressAnswer)
	p := &primaryIP{base: b, block: address, Location: location, AutoDelete: a.AutoDelete}
	l.afterwards = append(l.afterwards, func() {
		if a.Assignee != p.Assignee.ID && a.Assignee != 0 {
			l.dangling(primaryIPs.noun, b, a.AssigneeType, a.Assignee)
		}
	})
	return p, cmp.Or(placeErr, err)
}

// claim gives a holder the Primary IP that its answer shows, or returns 0.
// One that was not read is made up from that answer.
func (l *loader) claim(a addressAnswer, holder ref, location string) int64 {
	if a.ID <= 0 {
		return 0
	}
	if !l.PrimaryIPs.has(a.ID) {
		address, err := l.block(a)
		if err != nil {
			return 0
		}
		l.notes.Add("primary IP %s was not read, so its name, labels and settings in the twin are guesses", a.IP)
		b := base{ID: a.ID, Name: defaultName(primaryIPs.noun, a.ID), Labels: label.Set{}}
		l.PrimaryIPs.add(&primaryIP{base: b, block: address, Location: location})
		l.LastID = max(l.LastID, a.ID)
	}
	l.PrimaryIPs.get(a.ID).Assignee = holder
	return a.ID
}

func (l *loader) floatingIP(b base, a struct {
	addressAnswer
	Description string
	Server      int64
	Home        json.RawMessage `json:"home_location"`
}) (*floatingIP, error) {
	home, placeErr := l.locate(placeAnswer{Location: a.Home})
	address, err := l.block(a.addressAnswer)
	f := &floatingIP{base: b, block: address, Home: home, Description: a.Description}
	l.expectServer(floatingIPs.noun, b, a.Server, &f.Server)
	return f, cmp.Or(placeErr, err)
}

type serverAnswer struct {
	placeAnswer
	Status     string
	Type       json.RawMessage `json:"server_type"`
	Image, ISO json.RawMessage
	Disk       float64            `json:"primary_disk_size"`
	Rescue     bool               `json:"rescue_enabled"`
	Window     string             `json:"backup_window"`
	Group      struct{ ID int64 } `json:"placement_group"`
	Locked     bool
	Volumes    []int64
	Private    []memberAnswer `json:"private_net"`
	Public     struct {
		IPv4, IPv6  addressAnswer
		FloatingIPs []int64 `json:"floating_ips"`
		Firewalls   []struct{ ID int64 }
	} `json:"public_net"`
}

// server takes a server in any state but "off" for one that runs.
func (l *loader) server(b base, a serverAnswer) (*server, error) {
	location, err := l.locate(a.placeAnswer)
	t := embedded(l, serverTypeKind, a.Type, l.serverType)
	if err != nil || t == nil {
		return nil, cmp.Or(err, errors.New("its answer names no server type"))
	}
	s := &server{
		base: b, Type: t.ID, Location: location, Disk: cmp.Or(int(a.Disk), t.Disk),
		On: a.Status != "off", Backups: a.Window != "", Image: l.imageOfServer(a.Image),
	}
	if attached := embedded(l, isoKind, a.ISO, entryOf[iso]); attached != nil {
		s.ISO = attached.ID
	}
	if a.Rescue {
		s.RescueUntil = l.env.Now.Add(time.Hour)
	}
	if a.Locked {
		l.notes.Add("%s is locked by Hetzner, but the twin lets it be changed", title(servers.noun, b.ID, b.Name))
	}
	l.linkServer(s, a)
	return s, nil
}

// imageOfServer keeps a deleted or retired image in the catalogue, where no list shows it.
func (l *loader) imageOfServer(raw json.RawMessage) int64 {
	var named struct{ ID int64 }
	if json.Unmarshal(raw, &named) == nil && !l.Images.has(named.ID) {
		if i := embedded(l, systemImageKind, raw, imageOf); i != nil && i.isOwn() {
			i.Unlisted = true
		}
	}
	return named.ID
}

func (l *loader) linkServer(s *server, a serverAnswer) {
	// usable keeps the ids of objects that the twin has, and notes the others.
	usable := func(noun string, ids ...int64) []int64 {
		return lists.Where(lists.Without(ids, 0), func(id int64) bool {
			found := l.tableOf(noun).baseOf(id) != nil
			if !found {
				l.dangling(servers.noun, s.base, noun, id)
			}
			return found
		})
	}
	s.IPv4, s.IPv6 = l.claim(a.Public.IPv4, s.ref(), s.Location), l.claim(a.Public.IPv6, s.ref(), s.Location)
	for _, id := range usable(placementGroups.noun, a.Group.ID) {
		l.PlacementGroups.get(id).admit(s)
	}
	for _, id := range usable(volumes.noun, a.Volumes...) {
		l.Volumes.get(id).Server, s.Volumes = s.ID, append(s.Volumes, id)
	}
	for _, id := range usable(floatingIPs.noun, a.Public.FloatingIPs...) {
		l.FloatingIPs.get(id).Server, s.FloatingIPs = s.ID, append(s.FloatingIPs, id)
	}
	for _, applied := range a.Public.Firewalls {
		usable(firewalls.noun, applied.ID) // The firewall's own answer tells how it applies.
	}
	for _, attachment := range a.Private {
		if l.join(s.ref(), s.base, attachment) {
			s.Networks = append(s.Networks, attachment.Network)
		}
	}
}
