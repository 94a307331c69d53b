package hetzner

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/dnsrecord"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/kernel"
)

func (k *sshKey) describe(_ *call, e *entry) { e.set("fingerprint", k.Fingerprint) }

func (*placementGroup) describe(_ *call, e *entry) { e.set("type", "spread") }

func (s *server) describe(c *call, e *entry) {
	e.Status = s.status(c)
	e.set("server_type", s.kind(c).Name)
	e.set("location", s.Location)
	e.set("disk", s.Disk)
	i := valueOr(c.image(s.Image), image{})
	e.set("image", e.mention(s.Image, cmp.Or(i.Name, i.Description)))
	e.set("iso", c.catalog().ISOs.nameOf(s.ISO))
	e.set("rescue", !s.RescueUntil.IsZero())
	e.set("backups", s.Backups)
	e.set("user_data", s.UserData)
	e.setAll("ssh_keys", s.Keys)
	e.set("placement_group", e.mention(s.Group, c.PlacementGroups.nameOf(s.Group)))
	e.link(placementGroups.noun, s.Group)
	for _, p := range lists.Without(lists.Each([]int64{s.IPv4, s.IPv6}, c.PrimaryIPs.get), nil) {
		e.set(p.family(), true)
		e.Addresses = append(e.Addresses, p.String())
	}
	for _, id := range slices.Sorted(slices.Values(s.Networks)) {
		c.Networks.get(id).describeMember(s.ID, e)
	}
}

// describeMember names the subnet but not the address, which may depend on who came first.
func (n *network) describeMember(id int64, e *entry) {
	m := n.Members.Get(id)
	aliases := lists.Each(m.Aliases, netip.Addr.String)
	key := "network." + e.mention(n.ID, n.Name)
	e.set(key, n.subnetOf(m.IP).Range)
	e.setAll(key+".alias_ips", aliases)
	e.Addresses = append(append(e.Addresses, m.IP.String()), aliases...)
	e.link(networks.noun, n.ID)
}

func (i *image) describe(_ *call, e *entry) {
	e.Name, e.Status = i.Description, i.status()
	e.set("type", i.Type)
	e.set("created_from", i.SourceName)
	e.link(servers.noun, i.boundTo())
}

func (b *block) describe(e *entry) {
	e.Addresses = append(e.Addresses, b.String())
	e.setAll("dns_ptr."+b.family(), lists.Each(sortedKeys(b.Pointers), func(ip string) string {
		return b.Pointers[ip]
	}))
}

func (e *entry) attachedTo(c *call, serverID int64) {
	e.set("server", e.mention(serverID, c.Servers.nameOf(serverID)))
	e.link(servers.noun, serverID)
}

func (p *primaryIP) describe(c *call, e *entry) {
	p.block.describe(e)
	e.set("type", p.family())
	e.set("location", p.Location)
	e.set("auto_delete", p.AutoDelete)
	if p.Assignee.Type == servers.noun {
		e.set("server", e.mention(p.Assignee.ID, c.Servers.nameOf(p.Assignee.ID)))
	}
	e.link(p.Assignee.Type, p.Assignee.ID)
}

func (f *floatingIP) describe(c *call, e *entry) {
	f.block.describe(e)
	e.set("type", f.family())
	e.set("home_location", f.Home)
	e.set("description", f.Description)
	e.attachedTo(c, f.Server)
}

func (v *volume) describe(c *call, e *entry) {
	e.Status = v.status()
	e.set("size", v.Size)
	e.set("location", v.Location)
	e.set("format", v.Format)
	e.attachedTo(c, v.Server)
}

func (n *network) describe(_ *call, e *entry) {
	e.Addresses = []string{n.Range.String()}
	e.set("ip_range", n.Range)
	e.set("expose_routes_to_vswitch", n.ExposeRoutes)
	e.setAll("routes", lists.Each(n.Routes, func(r route) string {
		return r.Destination.String() + " via " + r.Gateway.String()
	}))
	for _, s := range n.subnetsByRange() {
		part := e.part("subnet", e.ID+"-"+s.Range.String(), s.Range.String(), nil)
		part.Addresses = []string{s.Range.String()}
		part.set("network", e.mention(n.ID, n.Name))
		part.set("type", s.Type)
		part.set("network_zone", s.Zone)
		if s.VSwitch != 0 {
			part.set("vswitch_id", s.VSwitch)
		}
	}
}

func (f *firewall) describe(c *call, e *entry) {
	e.setAll("rules", lists.Each(f.Rules, func(r rule) string {
		addresses := slices.Sorted(slices.Values(slices.Concat(r.Sources, r.Destinations)))
		words := slices.Concat(
			[]string{r.Direction, r.Protocol, valueOr(r.Port, "")}, addresses, []string{valueOr(r.Description, "")},
		)
		return strings.Join(lists.Without(words, ""), " ")
	}))
	e.setAll("label_selectors", lists.Each(f.Selectors, func(s *label.Text) string { return s.Selector }))
	if e.forEvents { // Each server tells its firewalls, so that one more costs no list of all.
		return
	}
	covered := f.Servers.Keys()
	e.setAll(
		"servers", lists.Each(lists.Where(covered, func(id int64) bool { return f.Servers.Get(id) }), c.Servers.nameOf),
	)
	e.link(servers.noun, covered...)
}

func (b *balancer) describe(c *call, e *entry) {
	e.set("load_balancer_type", b.kind(c).Name)
	e.set("location", b.Location)
	e.set("algorithm", b.Algorithm)
	e.set("public_interface", b.Public)
	for _, address := range b.blocks(c) {
		address.describe(e)
	}
	if n := c.Networks.get(b.Network); n != nil {
		n.describeMember(b.ID, e)
	}
	for _, s := range b.Services {
		key := "service." + text(s.Listen)
		e.setAll(key+".certificates", lists.Each(s.HTTP.Certificates, func(id int64) string {
			return e.mention(id, c.Certificates.nameOf(id))
		}))
		s.HTTP.Certificates, s.Check.HTTP.Codes = nil, slices.Sorted(slices.Values(s.Check.HTTP.Codes))
		if valueOr(s.Check.HTTP.Domain, "") == "" {
			s.Check.HTTP.Domain = nil // An emptied domain and none are the same setting.
		}
		if s.Check.Protocol == "tcp" {
			s.Check.HTTP = checkHTTP{} // The API shows none either.
		}
		e.set(key, kernel.JSON(s))
	}
	e.setAll("targets", lists.Each(b.Targets, func(t target) string {
		name := t.key()
		if t.Type == "server" {
			name = "server " + e.mention(t.Server.ID, c.Servers.nameOf(t.Server.ID))
		}
		if t.Private {
			name += " (private)"
		}
		return name
	}))
	e.link(servers.noun, lists.Each(b.Targets, func(t target) int64 { return t.Server.ID })...)
	e.link(certificates.noun, b.certificates()...)
}

func (cert *certificate) describe(_ *call, e *entry) {
	e.Status, _ = cert.progress()
	e.set("type", cert.Type)
	e.setAll("domain_names", cert.Domains)
	if cert.Type == "uploaded" {
		e.set("fingerprint", cert.Fingerprint)
	}
}

func (z *zone) describe(c *call, e *entry) {
	e.Status = z.status(c)
	e.set("mode", z.Mode)
	e.set("ttl", z.TTL)
	e.setAll("primary_nameservers", lists.Each(z.Primaries, func(p nameserver) string {
		return strings.TrimSpace(strings.Join([]string{p.Address, text(p.Port), p.Algorithm, digest(p.Key)}, " "))
	}))
	for _, s := range lists.Where(z.RRSets, func(s *rrset) bool { return !s.isStandard() }) {
		part := e.part("rrset", rrsetRef(z.ID, s.Name, s.Type).ID, s.Name+"/"+s.Type, s.Labels)
		part.set("zone", z.Name)
		part.set("protected", s.Protected)
		if s.TTL != nil {
			part.set("ttl", *s.TTL)
		}
		part.setAll("records", lists.Each(s.Records, func(r dnsrecord.Record) string {
			return strings.TrimSuffix(r.Value+" ; "+r.Comment, " ; ")
		}))
	}
}

func rrsetRef(zoneID int64, name, recordType string) kernel.Ref {
	return kernel.Ref{Kind: "rrset", ID: decimal(zoneID) + "/" + name + "/" + recordType}
}

func (a access) describe(e *entry) {
	e.setAll("access", lists.Where(sortedKeys(a), func(name string) bool { return *a[name] }))
}

func (b *storageBox) describe(c *call, e *entry) {
	e.Status = b.status()
	e.set("storage_box_type", b.kind(c).Name)
	e.set("location", b.Location)
	e.set("password", b.Password)
	e.setAll("ssh_keys", b.Keys)
	b.Access.describe(e)
	if b.Plan != nil {
		e.set("snapshot_plan", kernel.JSON(b.Plan))
	}
	for _, s := range b.Subaccounts.rows {
		part := e.part("storage_box_subaccount", decimal(s.ID), s.Name, s.Labels)
		if s.Name == s.Username {
			part.Name = "" // Nobody chose it.
		}
		part.set("description", s.Description)
		part.set("home_directory", s.Home)
		part.set("password", s.Password)
		s.Access.describe(part)
	}
	for _, s := range b.Snapshots.rows {
		e.part("storage_box_snapshot", decimal(s.ID), s.Description, s.Labels)
	}
}
