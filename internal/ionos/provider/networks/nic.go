package networks

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/firewalls"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// NICResource declares ionoscloud_nic.
func NICResource() kit.Resource {
	return kit.Resource{
		Name:       "nic",
		Doc:        "A network interface of a server.",
		Schema:     nics.Schema(),
		Read:       nics.Read,
		Create:     nics.Create,
		Update:     nics.UpdateWith(releaseAddressesOfNIC),
		Delete:     nics.Delete,
		Plan:       nics.PlanWith(planNIC),
		PlanRemove: nics.PlanRemove,
		Import:     nics.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$server_id/$id"),
		List:       nics.ListAll,
		Orphans:    nics.Orphans,
		Export:     exportNIC,
	}
}

var nics = kit.Kind{
	Name:      "nic",
	Path:      kit.ServerPath + "/nics",
	Fields:    NICFields().With(kit.Fields{"flowlog": FlowLogField, "dhcp": NICFields()["dhcp"].Or(true)}),
	Depth:     2,
	Parts:     []kit.Part{firewalls.GroupsPart, FlowLogPart},
	EarlyMove: earlyMoveOfNIC,
}

// NICFields are those that a server's nic block has too.
func NICFields() kit.Fields {
	return kit.Fields{
		"name": kit.Text("The name."),
		"lan":  kit.LANNumber("The id of its LAN."),
		"dhcp": kit.Flag("Whether it gets its IPv4 address by DHCP."),
		"dhcpv6": kit.Prop(tfkit.Bool("Whether it gets its IPv6 address by DHCP. Only for a LAN with IPv6.").
			OptionalComputed().Usually(true)),
		"ips": kit.Prop(tfkit.Set("Its IPv4 addresses. Public ones must be reserved.",
			tfkit.String("").Check(kit.IsIPv4("ips"))).OptionalComputed().Assigned()).OrEmpty(),
		"ipv6_ips": kit.Prop(tfkit.Set("Its IPv6 addresses.",
			tfkit.String("").Same(tfkit.SameIP).Check(tfkit.IsIP)).OptionalComputed()).OrEmpty(),
		"ipv6_cidr_block": kit.Prop(tfkit.String("Its IPv6 range, a /80 of the LAN's.").OptionalComputed().
			Same(tfkit.SameRange).Check(tfkit.OrEmpty(tfkit.IsRange))).OrNull(),
		"mac": kit.Fixed(tfkit.String("Its MAC address.").OptionalComputed().Same(strings.EqualFold).
			Check(kit.IsMAC)).OrNull(),
		"firewall_active": kit.Flag("Whether traffic that no rule allows is dropped."),
		"firewall_type": kit.Choice("Which traffic the firewall filters.", "INGRESS", "EGRESS", "BIDIRECTIONAL").
			CloudChosen().Usually("INGRESS"),
		"device_number": kit.Output(tfkit.Int("Its number among the server's NICs.")),
		"pci_slot":      kit.Output(tfkit.Int("Its PCI slot, which decides the interface's name in the guest.")),

		"security_groups_ids": firewalls.GroupsField,
	}
}

func releaseAddressesOfNIC(_ context.Context, _ kit.Place, change *tfkit.Change, changes cloud.Props) error {
	ReleaseAddresses(change.Object, changes)
	return nil
}

// ReleaseAddresses gives up the addresses that the plan leaves to the cloud, when the old ones no longer fit.
func ReleaseAddresses(planned tfkit.Object, changes cloud.Props) {
	_, newLAN := changes["lan"]
	if _, newRange := changes["ipv6CidrBlock"]; newRange && !planned.Known("ipv6_ips") {
		changes["ipv6Ips"] = nil
	}
	if newLAN && !planned.Known("ips") {
		changes["ips"] = []any{}
	}
}

func planNIC(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	PlanFlowLog(change)
	PlanAddresses(change.Prior, change.Object, change.Config)
	return nil
}

// PlanAddresses plans as unknown the addresses that the cloud will pick anew for
// a NIC, and as unset an empty list, which leaves the choice to the cloud too.
func PlanAddresses(prior, planned, config tfkit.Object) {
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

func earlyMoveOfNIC(change *tfkit.Change) cloud.Move {
	return NICMove(kit.ServerPath.Of(change.Prior), change.Prior, change.Object)
}

// NICMove is the part of a NIC's update that can be made ahead of the rest, if there is one. Server is a path.
func NICMove(server string, had, has tfkit.Object) (move cloud.Move) {
	if had == nil || has == nil || !had.Has("id") {
		return move
	}
	changed := func(name string) bool { return !reflect.DeepEqual(had[name], has[name]) }
	move.NIC = cloud.Join(server, "nics", had.String("id"))
	move.FromLAN, move.FromIPs = had.String("lan"), lists.Without(had.Strings("ips"), has.Strings("ips")...)
	// A NIC must not reach another LAN before the firewall that is to protect it there.
	guards := []string{"firewall", "firewall_active", "firewall_type", "security_groups_ids"}
	awaitsGuards := changed("lan") && slices.ContainsFunc(guards, changed)
	if has.Known("lan") && !awaitsGuards {
		move.Changes = NICFields().Changes(had, has)
		maps.DeleteFunc(move.Changes, func(name string, _ any) bool {
			return !slices.Contains([]string{"lan", "ips", "ipv6Ips", "ipv6CidrBlock", "dhcpv6"}, name)
		})
	}
	if !has.Known("ips") || move.Changes == nil {
		kept := append([]string{}, lists.Among(had.Strings("ips"), has.Strings("ips"))...)
		move.Changes = move.Changes.With(cloud.Props{"ips": kept})
	}
	return move
}

func exportNIC(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	chosen, err := ChosenAddresses(ctx, account, draft.Object, draft.Object)
	for name, value := range chosen {
		draft.Write(name, value)
	}
	return err
}

// ChosenAddresses returns a NIC's address arguments, less what the cloud picked. Owner holds its data center.
func ChosenAddresses(ctx context.Context, account *access.Account, owner, nic tfkit.Object) (tfkit.Object, error) {
	ips, err := kit.UnlessPicked(ctx, account, owner, nic.String("lan"), nic.Strings("ips"))
	chosen := tfkit.Object{"ips": ips}
	if strings.HasPrefix(nic.String("mac"), "02:01:") { // The cloud's own prefix.
		chosen["mac"] = nil
	}
	// The cloud gives a NIC a range and the first address of that.
	block, _ := tfkit.ParseRange(nic.String("ipv6_cidr_block"))
	if slices.Equal(nic.Strings("ipv6_ips"), []string{block.Addr().Next().String()}) {
		chosen["ipv6_cidr_block"], chosen["ipv6_ips"] = nil, nil
	}
	return chosen, err
}

// NICSource declares the data source ionoscloud_nic.
func NICSource() kit.DataSource {
	s := kit.ByAnyOf("nic", "name")
	s.Says.Neither, s.Schema = "either id, or name must be set", firewalls.GroupsList
	return nics.DataSource(s)
}
