package hetzner

import (
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/kernel"
)

// assumedLocation is where an assumed object is until something shows that it must be elsewhere.
const assumedLocation = "fsn1"

// Lacks implements [kernel.Supplier]. Objects are made by the API's own handlers, so they are like any other.
func (w *world) Lacks(env *kernel.Env, want kernel.Want) func() error {
	c := &call{world: w, env: env}
	location := cmp.Or(c.wantedLocation(want), want.LikelyLocation, assumedLocation)
	family := cmp.Or(want.Traits["type"], ipv4)
	if want.Traits["type"] == "" && strings.Contains(want.Name+want.Selector, "v6") {
		family = ipv6
	}
	switch want.Kind {
	case sshKeys.noun:
		return c.lacksKey(want)
	case images.noun:
		return c.lacksSnapshot(want)
	case "subnet":
		return c.lacksSubnet(want)
	case "rrset":
		return c.lacksRRSet(want)
	case networks.noun:
		return lacking(c, networks, want, obj{"ip_range": "10.0.0.0/8"}, enclose(want))
	case firewalls.noun:
		return lacking(c, firewalls, want, obj{}, nil)
	case placementGroups.noun:
		return lacking(c, placementGroups, want, obj{"type": "spread"}, nil)
	case zones.noun:
		return lacking(c, zones, want, obj{"mode": "primary"}, nil)
	case certificates.noun:
		return lacking(c, certificates, want, selfSigned(), nil)
	case servers.noun:
		return lacking(c, servers, want, obj{"server_type": "ccx13", "image": "ubuntu-24.04", "location": location},
			moving(c, want, func(s *server) *string { return &s.Location }))
	case balancers.noun:
		return lacking(c, balancers, want, obj{"load_balancer_type": "lb11", "location": location}, nil)
	case volumes.noun:
		return lacking(c, volumes, want, obj{"size": 10, "location": location},
			moving(c, want, func(v *volume) *string { return &v.Location }))
	case primaryIPs.noun:
		return lacking(c, primaryIPs, want, obj{"type": family, "location": location}, c.fitPrimaryIP(want))
	case floatingIPs.noun:
		return lacking(c, floatingIPs, want, obj{"type": family, "home_location": location},
			moving(c, want, func(f *floatingIP) *string { return &f.Home }))
	case storageBoxes.noun:
		return lacking(
			c, storageBoxes, want,
			obj{"storage_box_type": "bx11", "location": location, "password": "Assumed-0-password"}, nil,
		)
	}
	return nil
}

// wantedLocation is the one that the want names, or that of the server which is to use the object.
func (c *call) wantedLocation(want kernel.Want) string {
	if s := c.Servers.get(idOrName(want.Traits["server_id"]).id()); s != nil {
		return s.Location
	}
	if l := c.catalog().Locations.lookup(idOrName(want.Traits["location"])); l != nil {
		return l.Name
	}
	return ""
}

// findWanted returns the first object that meets a want, and false if that must not be made up:
// its selector is not valid, or its id is one that this project gave out.
func findWanted[T row](c *call, k kind[T], want kernel.Want, fits func(T) bool) (found T, mayMake bool) {
	t := k.table(c.world)
	if want.ID != "" {
		id := idOrName(want.ID).id()
		return t.get(id), id > 0 && (id <= firstID || id > c.LastID)
	}
	s, err := label.Parse(want.Selector)
	if want.Selector != "" && err != nil {
		return found, false
	}
	return lists.First(t.all(), func(item T) bool {
		return (want.Name == "" || item.meta().Name == want.Name) &&
			s.Matches(item.meta().Labels) && (fits == nil || fits(item))
	}), true
}

// lacking makes an object from the body of its create. To one that was assumed before, it applies what adjust returns.
func lacking[T row](c *call, k kind[T], want kernel.Want, body obj, adjust func(T) func() error) func() error {
	found, mayMake := findWanted(c, k, want, nil)
	var none T
	switch {
	case found != none && adjust != nil && c.isAssumed(k.noun, found.meta().ID):
		return adjust(found)
	case found != none || !mayMake:
		return nil
	}
	return func() error {
		// It exists, so it has its name even where a create would refuse that.
		interim, t := fmt.Sprintf("assumed-%d.com", c.LastID), k.table(c.world)
		body["name"], body["labels"] = interim, label.Matching(want.Selector)
		c.chosenID = idOrName(want.ID).id()
		if err := c.post(k.plural, body); err != nil {
			return err
		}
		t.rename(t.named(interim), cmp.Or(want.Name, interim))
		return nil
	}
}

func (c *call) isAssumed(noun string, id int64) bool {
	return c.env.IsAssumed(kernel.Ref{Kind: noun, ID: decimal(id)})
}

func (c *call) post(path string, body obj) error {
	handle, args, err := api.find(http.MethodPost, path)
	if err != nil {
		return err
	}
	c.req, c.args = &kernel.Request{Method: http.MethodPost, Path: path, Body: []byte(kernel.JSON(body))}, args
	_, err = handle(c)
	c.Advance(c.env)
	return err
}

// moving takes an assumed object to where it is used.
func moving[T row](c *call, want kernel.Want, location func(T) *string) func(T) func() error {
	return func(item T) func() error {
		wanted := c.wantedLocation(want)
		if wanted == "" || wanted == *location(item) {
			return nil
		}
		return func() error { *location(item) = wanted; return nil }
	}
}

// fitPrimaryIP also changes the family, which a lookup by name does not tell.
func (c *call) fitPrimaryIP(want kernel.Want) func(*primaryIP) func() error {
	return func(p *primaryIP) func() error {
		family, location := want.Traits["type"], cmp.Or(c.wantedLocation(want), p.Location)
		otherFamily := family != "" && (family == ipv4) != p.Range.Addr().Is4()
		if p.Assignee != (ref{}) || !otherFamily && location == p.Location {
			return nil
		}
		return func() error {
			if p.Location = location; otherFamily {
				p.Range = c.takeAddress(family)
			}
			return nil
		}
	}
}

// privateRanges are those that a network can have.
var privateRanges = lists.Each([]string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"}, netip.MustParsePrefix)

// enclose gives an assumed network with no subnet the private range that holds an address which is used in it.
func enclose(want kernel.Want) func(*network) func() error {
	return func(n *network) func() error {
		address, _, _ := strings.Cut(cmp.Or(want.Traits["ip_range"], want.Traits["ip"]), "/")
		used, _ := netip.ParseAddr(address) // One that is not valid is in no range.
		needed := lists.First(privateRanges, func(p netip.Prefix) bool { return p.Contains(used) })
		if !needed.IsValid() || needed == n.Range || len(n.Subnets) > 0 {
			return nil
		}
		return func() error { n.Range = needed; return nil }
	}
}

// lacksSubnet makes room in an assumed network: for a range, for an address or for any member.
func (c *call) lacksSubnet(want kernel.Want) func() error {
	n := c.Networks.get(idOrName(want.Within).id())
	if n == nil || !c.isAssumed(networks.noun, n.ID) {
		return nil
	}
	wanted := parseRange(want.Traits["ip_range"])
	address, err := netip.ParseAddr(want.Traits["ip"])
	switch {
	case wanted.IsValid() && n.subnetAt(wanted) != nil, err == nil && n.subnetOf(address) != nil:
		return nil
	case wanted.IsValid():
	case err == nil:
		wanted = netip.PrefixFrom(address, 24).Masked()
	case len(n.Subnets) > 0:
		return nil
	default:
		wanted = n.freeRange()
	}
	zone := c.place(cmp.Or(c.wantedLocation(want), want.LikelyLocation, assumedLocation)).Zone
	return func() error {
		return c.post(fmt.Sprintf("networks/%d/actions/add_subnet", n.ID), obj{
			"type": "cloud", "ip_range": wanted, "network_zone": zone,
		})
	}
}

func (c *call) lacksRRSet(want kernel.Want) func() error {
	z, kind := c.Zones.lookup(idOrName(want.Within)), want.Traits["type"]
	if z == nil || !c.isAssumed(zones.noun, z.ID) || want.Name == "" ||
		slices.ContainsFunc(z.RRSets, func(s *rrset) bool { return s.Name == want.Name && s.Type == kind }) {
		return nil
	}
	values := map[string]string{"A": "192.0.2.1", "AAAA": "2001:db8::1", "TXT": `"assumed"`, "MX": "10 example.com."}
	records := []obj{{"value": cmp.Or(values[kind], "example.com.")}}
	return func() error {
		return c.post(fmt.Sprintf("zones/%d/rrsets", z.ID), obj{"name": want.Name, "type": kind, "records": records})
	}
}

// lacksKey gives a key the fingerprint that it is looked up by, which no real key could be found for.
func (c *call) lacksKey(want kernel.Want) func() error {
	wanted := want.Traits["fingerprint"]
	found, mayMake := findWanted(c, sshKeys, want, func(k *sshKey) bool {
		return wanted == "" || k.Fingerprint == wanted
	})
	if found != nil || !mayMake {
		return nil
	}
	return func() error {
		seed := sha256.Sum256(fmt.Append(nil, want))
		public, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(seed[:]).Public())
		if err != nil {
			return err
		}
		c.chosenID = idOrName(want.ID).id()
		base := c.newBase(cmp.Or(want.Name, fmt.Sprintf("assumed-%x", seed[:4])), label.Matching(want.Selector))
		text := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public)))
		c.SSHKeys.add(&sshKey{base, text, cmp.Or(wanted, ssh.FingerprintLegacyMD5(public))})
		return nil
	}
}

// lacksSnapshot makes only snapshots. An image that has a name belongs to the catalogue.
func (c *call) lacksSnapshot(want kernel.Want) func() error {
	architecture := want.Traits["architecture"]
	if t := c.catalog().ServerTypes.lookup(idOrName(want.Traits["server_type"])); t != nil {
		architecture = t.Architecture
	}
	found, mayMake := findWanted(c, images, want, func(i *image) bool {
		return architecture == "" || i.Architecture == architecture
	})
	switch {
	case found != nil && architecture != "" && len(found.Labels) == 0 && c.isAssumed(images.noun, found.ID):
		return func() error { found.Architecture = architecture; return nil } // Only its id was known.
	case found != nil || !mayMake || c.image(idOrName(want.ID).id()) != nil:
		return nil
	case want.ID == "" && len(label.Matching(want.Selector)) == 0:
		return nil // A selector that asks for no label matches the catalogue.
	}
	return func() error {
		c.chosenID = idOrName(want.ID).id()
		c.Images.add(&image{
			base: c.newBase("", label.Matching(want.Selector)), Type: "snapshot", Ready: true, Description: "assumed",
			Flavor: "unknown", Architecture: cmp.Or(architecture, "x86"), DiskSize: 10,
		})
		return nil
	}
}

// selfSigned is the body that uploads a certificate, which unlike a managed one needs no zone.
func selfSigned() obj {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: []string{"example.com"},
		NotBefore: day(2020, 1, 1), NotAfter: day(2099, 1, 1),
	}
	// With this algorithm neither call can fail, and none needs randomness.
	certificate, _ := x509.CreateCertificate(nil, template, template, key.Public(), key)
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	return obj{
		"certificate": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})),
	}
}
