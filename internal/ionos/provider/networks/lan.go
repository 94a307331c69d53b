// Package networks declares LANs, NICs with their flow logs, addresses, cross connects and NAT gateways.
package networks

import (
	"context"
	"errors"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// LANResource declares ionoscloud_lan.
func LANResource() kit.Resource {
	return kit.Resource{
		Name:       "lan",
		Doc:        "A network within a data center. Its id is a small number.",
		Schema:     lans.Schema(),
		Read:       lans.Read,
		Create:     lans.CreateWith(askForRangeOfNewLAN),
		Update:     lans.UpdateWith(askForRangeOfLAN),
		Delete:     lans.Delete,
		Plan:       lans.PlanWith(planLAN),
		PlanRemove: lans.PlanRemove,
		Import:     lans.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$id"),
		List:       lans.ListAll,
		Orphans:    lans.Orphans,
	}
}

var lans = kit.Kind{
	Name:   "lan",
	Path:   kit.DatacenterPath + "/lans",
	Fields: lanFields(),
	Assets: lanAssets,
}

const autoRange = "AUTO"

func lanFields() kit.Fields {
	ipv6 := tfkit.String("Its IPv6 range: a /64 of the data center's, or `AUTO`. The empty string turns IPv6 off.").
		OptionalComputed().Same(sameLANRange).Check(tfkit.OrEmpty(tfkit.Text(isLANRange)))
	failover := kit.Texts(map[string]string{"ip": "The address.", "nic_uuid": "The leading NIC."})
	return kit.Fields{
		"name":   kit.Text("The name."),
		"public": kit.Flag("Whether it reaches the internet."),
		"pcc": kit.Text("The id of the cross connect that it joins.").OrNull().
			RefersTo("ionoscloud_private_crossconnect"),
		"ipv4_cidr_block": kit.Output(tfkit.String("The IPv4 range of a private LAN.")),
		"ipv6_cidr_block": kit.Prop(ipv6).OrNull(),
		"ip_failover":     kit.OutputBlocks("Its failover groups.", failover).Keyed("ip"),
	}
}

func sameLANRange(stored, other string) bool {
	return stored != "" && strings.EqualFold(other, autoRange) || tfkit.SameRange(stored, other)
}

func isLANRange(text string) error {
	if prefix, _ := tfkit.ParseRange(text); !strings.EqualFold(text, autoRange) && prefix.Bits() != 64 {
		return errors.New(`must be "AUTO" or an IPv6 range of length 64`)
	}
	return nil
}

func lanAssets(lan tfkit.Object) []kit.Asset { return []kit.Asset{kit.LANAsset(lan, lan.String("id"))} }

func askForRangeOfNewLAN(ctx context.Context, here kit.Place, change *tfkit.Change, how *cloud.Creation) error {
	return askForRangeOfLAN(ctx, here, change, how.Properties)
}

// askForRangeOfLAN sends AUTO. The plan has an unknown in its place, so that dependants get the real range.
func askForRangeOfLAN(_ context.Context, _ kit.Place, change *tfkit.Change, p cloud.Props) error {
	if !change.Known("ipv6_cidr_block") && change.Config.Has("ipv6_cidr_block") {
		p["ipv6CidrBlock"] = autoRange
	}
	return nil
}

func planLAN(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	if change.Changed("public") {
		change.Recompute("ipv4_cidr_block")
	}
	if strings.EqualFold(change.String("ipv6_cidr_block"), autoRange) {
		change.Set("ipv6_cidr_block", tfkit.Unknown)
	}
	return nil
}

// LANSource declares the data source ionoscloud_lan.
func LANSource() kit.DataSource {
	s := kit.ByNameOnly("lan")
	s.Says.ByID = "an error occurred while fetching lan with ID"
	return lans.DataSource(s)
}
