package hetzner

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type primaryIP struct {
	base
	block
	Location   string `json:"location"`
	AutoDelete bool   `json:"auto_delete,omitempty"`
	Assignee   ref    `json:"assignee,omitzero"`
}

var primaryIPs = kind[*primaryIP]{
	noun: "primary_ip", plural: "primary_ips", table: func(w *world) *table[*primaryIP] { return &w.PrimaryIPs },
	missing: "Primary IP not found", guarded: "Primary IP deletion is protected", conflicts: true,
	filters: map[string]func(*call, *primaryIP) string{"ip": func(c *call, p *primaryIP) string {
		if strings.Contains(c.req.Query.Get("ip"), "/") {
			return p.Range.String()
		}
		return p.Range.Addr().String() // An IPv6 network is found without its length too [tests].
	}},
}

func primaryIPRoutes(r router) {
	primaryIPs.actionRoutes(r)
	primaryIPs.routes(r)
	onCreate(r, primaryIPs, createPrimaryIP)
	onUpdate(r, primaryIPs, updatePrimaryIP)
	onDelete(r, primaryIPs, deletePrimaryIP)
	onAction(r, primaryIPs, "assign", startAssignPrimaryIP)
	onAction(r, primaryIPs, "unassign", startUnassignPrimaryIP)
	onAction(r, primaryIPs, "change_protection", func(c *call, p *primaryIP, body protectionBody) (reply, error) {
		if valueOr(body.Delete, false) && p.AutoDelete {
			return failed(refuse.InvalidField("auto_delete must be off to enable the protection", "delete")) // [spec]
		}
		return primaryIPs.protect(c, p, body)
	})
	onAction(r, primaryIPs, "change_dns_ptr", func(c *call, p *primaryIP, body pointerBody) (reply, error) {
		return c.changePointer(&p.block, body, primaryIPs.ref(p.ID))
	})
}

func (p *primaryIP) render(c *call) obj {
	assigneeType := cmp.Or(p.Assignee.Type, "server")
	if p.Assignee.ID == 0 && c.env.Since(eraUnassignedType) {
		assigneeType = "unassigned"
	}
	return c.placed(p.Location, p.with(obj{
		"ip": p.String(), "type": p.family(), "dns_ptr": p.renderPointers(),
		"blocked": false, "auto_delete": p.AutoDelete,
		"assignee_id": orNull(p.Assignee.ID), "assignee_type": assigneeType, "protection": p.protection(),
	}))
}

// renderOnServer is null for a family that the server lacks [live].
func (p *primaryIP) renderOnServer() obj {
	if p == nil {
		return nil
	}
	fields := obj{"id": p.ID, "ip": p.String(), "blocked": false, "dns_ptr": p.renderPointers()}
	if p.family() == ipv4 {
		fields["dns_ptr"] = p.hostPointer()
	}
	return fields
}

// defaultName is what the API calls an address that nobody named [live].
func defaultName(noun string, id int64) string { return noun + "-" + decimal(id) }

// checkWantedIPs judges the Primary IPs for a new server or load balancer.
func (c *call) checkWantedIPs(wanted []wantedIP, location string) error {
	count := len(c.PrimaryIPs.rows)
	for _, w := range wanted {
		p := c.PrimaryIPs.get(w.id)
		switch {
		case w.id == 0:
			if err := cmp.Or(c.quota(primaryIPs.noun, count), c.Addresses.check(w.family)); err != nil {
				return err
			}
			count++
		case p == nil:
			return refuse.New(http.StatusNotFound, "primary_ip_not_found", "primary ip not found") // [live]
		case p.family() != w.family:
			return refuse.New( // [live]
				http.StatusPreconditionFailed, "primary_ip_version_mismatch", "primary ip has the wrong version",
			)
		case p.Assignee.ID != 0 || c.busy(primaryIPs.ref(p.ID), "assign_primary_ip"):
			return refuse.Unprocessable( // [live]
				"primary_ip_assigned", "primary ip already assigned to another server",
			)
		case p.Location != location:
			const message = "primary ip is in another location"
			return c.specOr(
				refuse.Unprocessable("primary_ip_datacenter_mismatch", message), // [spec]
				refuse.Unprocessable("primary_ip_location_mismatch", message),   // [live]
			)
		}
	}
	return nil
}

// claimPrimaryIP gives a new holder its IP. One that is made for it has auto_delete [live].
func (c *call) claimPrimaryIP(wanted wantedIP, holder ref, location string) *primaryIP {
	p := c.PrimaryIPs.get(wanted.id)
	if p == nil {
		p = &primaryIP{
			base: c.newBase("", nil), block: block{Range: c.takeAddress(wanted.family)},
			Location: location, AutoDelete: true,
		}
		p.Name = defaultName(primaryIPs.noun, p.ID)
		c.PrimaryIPs.add(p)
	}
	p.Assignee = holder
	return p
}

// releasePrimaryIP frees the IP of a deleted holder. With auto_delete it vanishes [spec],
// unless it is protected [assumed].
func (c *call) releasePrimaryIP(id, holder int64) {
	if p := c.PrimaryIPs.get(id); p != nil && p.Assignee.ID == holder {
		if p.Assignee = (ref{}); p.AutoDelete && !p.Protected {
			c.dropPrimaryIP(p)
		}
	}
}

// returnPrimaryIPs hands back, whatever auto_delete says, the IPs that were
// given to a holder whose creation failed. They are older than the holder.
func (c *call) returnPrimaryIPs(holder int64, ids ...int64) {
	for _, p := range lists.Without(lists.Each(ids, c.PrimaryIPs.get), nil) {
		if p.ID < holder {
			p.Assignee = ref{}
		}
	}
}

func (c *call) dropPrimaryIP(p *primaryIP) {
	c.PrimaryIPs.remove(p.ID)
	c.Addresses.give(p.Range)
}

func createPrimaryIP(c *call, body struct {
	Name       string    `json:"name"`
	Labels     label.Set `json:"labels"`
	Type       string    `json:"type"`
	Location   idOrName  `json:"location"`
	Datacenter idOrName  `json:"datacenter"`
	AutoDelete bool      `json:"auto_delete"`
	Assignee   int64     `json:"assignee_id"`
}) (reply, error) {
	wanted := c.wantedPlace(body.Location, body.Datacenter)
	if (wanted == "") == (body.Assignee == 0) {
		return failed(refuse.InvalidField("Exactly one must be given.", "assignee_id", "location")) // [live]
	}
	if err := cmp.Or(
		validate.OneOf("type", body.Type, ipv4, ipv6), primaryIPs.admit(c, body.Name), c.Addresses.check(body.Type),
	); err != nil {
		return failed(err)
	}
	if body.Assignee != 0 {
		s, err := c.idleAssignee(body.Assignee)
		if err != nil {
			return failed(err)
		}
		if err := s.lacks(c, body.Type); err != nil {
			return failed(err)
		}
		wanted = idOrName(s.Location)
	}
	l := c.catalog().Locations.lookup(wanted)
	if l == nil {
		return failed(refuse.InvalidField("location not found", "location")) // [assumed]
	}
	p := &primaryIP{
		base: c.newBase(body.Name, body.Labels), block: block{Range: c.takeAddress(body.Type)},
		Location: l.Name, AutoDelete: body.AutoDelete,
	}
	c.PrimaryIPs.add(p)
	if body.Assignee == 0 {
		return created(obj{"primary_ip": p, "action": nil}) // [spec]
	}
	return created(obj{"primary_ip": p, "action": c.start((&assignPrimaryIP{p.ID, body.Assignee, true}).task())})
}

func updatePrimaryIP(c *call, p *primaryIP, body struct {
	naming
	AutoDelete *bool `json:"auto_delete"`
}) (reply, error) {
	result, err := primaryIPs.update(c, p, body.naming)
	if err == nil {
		set(&p.AutoDelete, body.AutoDelete) // Even on a protected IP [live].
	}
	return result, err
}

func deletePrimaryIP(c *call, p *primaryIP) (reply, error) {
	if c.busy(primaryIPs.ref(p.ID), "assign_primary_ip", "unassign_primary_ip") {
		return failed(refuse.LockedKind(primaryIPs.noun)) // [live]
	}
	if p.Assignee.ID != 0 {
		s := c.Servers.get(p.Assignee.ID)
		if s == nil || c.env.Since(eraUnassignFirst) {
			return failed(refuse.Unprocessable("must_be_unassigned", "Primary IP must be unassigned")) // [live]
		}
		if err := s.mustBeOff(c); err != nil {
			return failed(err)
		}
		*s.slot(p.family()) = 0
	}
	c.dropPrimaryIP(p)
	return noContent()
}
