package ionos

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
)

func lanKind() kind {
	return kind{
		name: "lan", apiType: "lan", methods: allMethods,
		fields: []field{ // [sdk]
			text("name"), flag("public").or(false), text("pcc"), output("ipv4CidrBlock"),
			typed("ipv6CidrBlock", "AUTO or a /64", func(text string) bool {
				// The empty string means none. [tests]
				return text == "" || text == "AUTO" || parseRange(text).Bits() == 64
			}),
			listOf(record("ipFailover", address("ip").with(required), text("nicUuid").with(required))).with(unordered).
				or([]any{}), // Never null. [tests]
		},
		relations: []relation{{segment: "nics", kind: "nic", list: scope.nicsIn}},
		id:        func(c change) string { return wire.Text(c.freeLANNumber(c.entity)) },
		admit: func(c change) *refusal {
			return cmp.Or(admitLANRange(c), admitCrossConnect(c), admitFailover(c))
		},
		settle: settleLAN, release: releaseLAN,
		removed: func(s scope, lan *entity) {
			for _, nic := range s.nicsIn(lan) {
				nic.Props["lan"] = 0.0
				s.touch(nic)
			}
		},
	}
}

// freeLANNumber is the lowest free one, so ids are used again. [assumed]
func (s scope) freeLANNumber(dc *entity) float64 {
	number := 1.0
	for s.lan(dc, number) != nil {
		number++
	}
	return number
}

// lan finds a LAN by its number, in the data center that e is in or uses.
func (s scope) lan(e *entity, number any) *entity {
	if e.Kind == "k8s_node_pool" {
		return s.Entities.Get("/datacenters/" + e.Props.Str("datacenterId") + "/lans/" + wire.Text(number))
	}
	return s.Entities.Get(e.datacenterPath() + "/lans/" + wire.Text(number))
}

// lanNumbers are the LANs that the properties name.
func lanNumbers(fields []field, p props) []any {
	var numbers []any
	for _, f := range fields {
		if f.is(lanNumber) && p.Has(f.name) {
			numbers = append(numbers, p[f.name])
		}
		if f.element != nil {
			for _, item := range p.Children(f.name) {
				numbers = append(numbers, lanNumbers(f.element.fields, item)...)
			}
		}
	}
	return numbers
}

func (s scope) lansOf(e *entity) []*entity {
	lans := lists.Each(lanNumbers(e.kind().fields, e.Props), func(number any) *entity { return s.lan(e, number) })
	return lists.Without(lans, nil)
}

// admitLANs refuses a managed service in a LAN that does not exist. [assumed]
func admitLANs(c change) *refusal {
	for _, number := range lanNumbers(c.kind().fields, c.sent) {
		if c.lan(c.entity, number) == nil {
			return refused("The LAN %s does not exist", wire.Text(number))
		}
	}
	return nil
}

// nicsIn lists a LAN's NICs, those of node pools included. [report]
func (s scope) nicsIn(lan *entity) []*entity {
	var nics []*entity
	for _, server := range s.members(lan.Parent + "/servers") {
		nics = append(nics, lists.Where(s.below(server, "nics"), func(nic *entity) bool {
			return wire.Text(nic.Props["lan"]) == lan.ID
		})...)
	}
	return nics
}

func admitLANRange(c change) *refusal {
	block := c.sent.Str("ipv6CidrBlock")
	if block == "" || block == "AUTO" {
		return nil
	}
	taken := slices.ContainsFunc(c.members(c.Parent+"/lans"), func(other *entity) bool {
		return other != c.entity && parseRange(other.Props.Str("ipv6CidrBlock")) == parseRange(block)
	})
	if taken || !within(block, c.datacenterOf(c.entity).Props.Str("ipv6CidrBlock")) { // [sdk]
		return invalid("ipv6CidrBlock", "The block must be a free /64 of the data center's range")
	}
	return nil
}

func admitFailover(c change) *refusal {
	nics := c.nicsIn(c.entity)
	for _, entry := range c.sent.Children("ipFailover") {
		if !slices.ContainsFunc(nics, func(nic *entity) bool { return nic.ID == entry.Str("nicUuid") }) &&
			!slices.ContainsFunc(c.old.Children("ipFailover"), func(old props) bool {
				return wire.Text(old) == wire.Text(entry)
			}) {
			return refused("The NIC '%s' is not in this LAN", entry.Str("nicUuid")) // [assumed]
		}
		if c.blockOf(entry.Str("ip")) == nil { // [docs]
			return refused("The failover IP '%s' is not reserved", entry.Str("ip"))
		}
	}
	// The list is replaced as a whole, and an entry stays while a second NIC has its address. [live]
	for _, entry := range c.old.Children("ipFailover") {
		for _, nic := range nics {
			if ip := entry.Str("ip"); !failsOver(c.next, ip) && nic.ID != entry.Str("nicUuid") &&
				slices.Contains(nic.Props.Strs("ips"), ip) {
				no := invalid(
					"ipFailover", "Failover IP '%s' found in Slave NIC '%s'. IP failover settings cannot be deleted.",
					ip, nic.ID,
				)
				no.code = "184"
				return no
			}
		}
	}
	return nil
}

func failsOver(lan props, ip string) bool {
	return slices.ContainsFunc(lan.Children("ipFailover"), func(entry props) bool { return entry.Str("ip") == ip })
}

func settleLAN(c change) {
	number, _ := strconv.ParseFloat(c.ID, 64)
	c.next["ipv4CidrBlock"] = nil // Set for private LANs only. [sdk]
	if !c.next.Is("public") {
		c.next["ipv4CidrBlock"] = cmp.Or(c.old.Str("ipv4CidrBlock"), privateRange(number))
	}
	if !c.next.Has("pcc") {
		c.next["pcc"] = nil
	}
	switch c.next.Str("ipv6CidrBlock") {
	case "":
		c.next["ipv6CidrBlock"] = nil
	case "AUTO": // It reads back as a /64 of the data center's range. [sdk]
		c.next["ipv6CidrBlock"] = c.old["ipv6CidrBlock"]
		c.pick("ipv6CidrBlock", func() any {
			taken := lists.Each(c.members(c.Parent+"/lans"), func(lan *entity) string {
				return lan.Props.Str("ipv6CidrBlock")
			})
			return freeSubnet(c.datacenterOf(c.entity).Props.Str("ipv6CidrBlock"), 64, 0, taken).String()
		})
	}
	for _, nic := range c.nicsIn(c.entity) {
		if !nic.Unborn {
			giveAddresses(change{scope: c.scope, entity: nic, next: nic.Props}, c.entity)
		}
	}
}

func releaseLAN(s scope, lan *entity) *refusal {
	protected := func(service string) *refusal { // It passes some time after the service has gone. [live]
		return &refusal{
			http.StatusForbidden, "451", "Access Denied: Lan " + lan.ID + " is delete-protected by '" + service + "'.",
		}
	}
	for _, kind := range []string{
		"nat_gateway", "network_load_balancer", "application_load_balancer", "k8s_node_pool",
	} {
		for _, e := range s.members(kind) {
			if slices.Contains(s.lansOf(e), lan) {
				return protected(e.kind().apiType)
			}
		}
	}
	if holder := s.products().HolderOf(s.datacenterOf(lan).ID, lan.ID); holder != "" {
		return protected(holder)
	}
	if s.Now.Before(lan.HeldUntil) {
		return protected("managed service")
	}
	if nics := s.nicsIn(lan); len(nics) > 0 && !s.Strict(lanDeleteUnplugs) { // [assumed]
		return refused("The LAN %s still has %d NICs", lan.ID, len(nics))
	}
	return nil
}

// leaveService is the removal of a managed service, which held LANs and addresses.
func leaveService(s scope, e *entity) {
	for _, lan := range s.lansOf(e) {
		s.letGo(lan)
	}
	s.letGoOfAddresses(e)
}
