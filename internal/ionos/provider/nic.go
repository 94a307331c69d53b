package provider

import (
	"cmp"
	"context"
	"reflect"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func nicFields() fields {
	return fields{
		"name":            text("The name."),
		"lan":             lanNumber("The id of its LAN."),
		"dhcp":            flag("Whether it gets its IPv4 address by DHCP."),
		"dhcpv6":          prop(tfkit.Bool("Whether it gets its IPv6 address by DHCP. Only for a LAN with IPv6.").OptionalComputed()),
		"ips":             prop(tfkit.Set("Its IPv4 addresses. Public ones must be reserved.", tfkit.String("").Check(isIPv4("ips"))).OptionalComputed()).orEmpty(),
		"ipv6_ips":        prop(tfkit.Set("Its IPv6 addresses.", tfkit.String("").Same(tfkit.SameIP).Check(tfkit.IsIP)).OptionalComputed()).orEmpty(),
		"ipv6_cidr_block": prop(tfkit.String("Its IPv6 range, a /80 of the LAN's.").OptionalComputed().Same(tfkit.SameRange).Check(tfkit.OrEmpty(tfkit.IsRange))).orNull(),
		"mac":             fixed(tfkit.String("Its MAC address.").OptionalComputed().Same(sameFold).Check(isMAC)).orNull(),
		"firewall_active": flag("Whether traffic that no rule allows is dropped."),
		"firewall_type":   choice("Which traffic the firewall filters.", "INGRESS", "EGRESS", "BIDIRECTIONAL").cloudChosen(),
		"device_number":   output(tfkit.Int("Its number among the server's NICs.")),
		"pci_slot":        output(tfkit.Int("Its PCI slot, which decides the interface's name in the guest.")),

		"security_groups_ids": securityGroupsField,
	}
}

func nicKind() kind {
	s := byAnyOf("nic", "name")
	s.says.neither, s.schema = "either id, or name must be set", securityGroupsList
	return kind{
		name: "nic", doc: "A network interface of a server.", path: serverPath + "/nics", depth: 2, search: s,
		fields: nicFields().with(fields{"flowlog": flowLogField, "dhcp": nicFields()["dhcp"].or(true)}),
		parts:  []part{securityGroupsPart, flowLogPart},
		plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			planFlowLog(change)
			planAddresses(change.Prior, change.Object, change.Config)
			return nil
		},
		update: func(_ context.Context, _ at, change *tfkit.Change, changes cloud.Props) error {
			releaseAddresses(change.Object, changes)
			return nil
		},
	}
}

// planAddresses plans as unknown the addresses that the cloud will pick anew for
// a NIC, and as unset an empty list, which leaves the choice to the cloud too.
func planAddresses(prior, planned, config object) {
	moved := func(name string) bool { return !reflect.DeepEqual(prior[name], planned[name]) }
	for _, name := range []string{"ipv6_cidr_block", "ipv6_ips", "ips"} {
		switch {
		case config.Has(name):
		case prior == nil, moved("lan"), name == "ipv6_ips" && moved("ipv6_cidr_block"):
			planned[name] = tfkit.Unknown
		default:
			planned[name] = prior[name]
		}
	}
	if prior != nil && moved("lan") { // Unset and false are the same only in a LAN with no IPv6.
		planned["dhcpv6"] = cmp.Or(config.Get("dhcpv6"), tfkit.Unknown)
	}
}

// releaseAddresses gives up the addresses that the plan leaves to the cloud, when the old ones no longer fit.
func releaseAddresses(planned object, changes cloud.Props) {
	_, newLAN := changes["lan"]
	if _, newRange := changes["ipv6CidrBlock"]; newRange && !planned.Known("ipv6_ips") {
		changes["ipv6Ips"] = nil
	}
	if newLAN && !planned.Known("ips") {
		changes["ips"] = []any{}
	}
}
