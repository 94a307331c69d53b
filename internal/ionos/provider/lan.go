package provider

import (
	"context"
	"errors"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

const autoRange = "AUTO"

func lanKind() kind {
	s := byNameOnly("lan")
	s.says.byID = "an error occurred while fetching lan with ID"
	ipv6 := tfkit.String("Its IPv6 range: a /64 of the data center's, or `AUTO`. The empty string turns IPv6 off.").OptionalComputed().
		Same(func(stored, other string) bool {
			return stored != "" && sameFold(other, autoRange) || tfkit.SameRange(stored, other)
		}).
		Check(tfkit.OrEmpty(tfkit.Text(func(text string) error {
			if prefix, _ := tfkit.ParseRange(text); !sameFold(text, autoRange) && prefix.Bits() != 64 {
				return errors.New(`must be "AUTO" or an IPv6 range of length 64`)
			}
			return nil
		})))
	// The plan has an unknown in place of AUTO, so that dependants get the real range.
	askForRange := func(change *tfkit.Change, p cloud.Props) {
		if !change.Known("ipv6_cidr_block") && change.Config.Has("ipv6_cidr_block") {
			p["ipv6CidrBlock"] = autoRange
		}
	}
	return kind{
		name: "lan", doc: "A network within a data center. Its id is a small number.", path: datacenterPath + "/lans", search: s,
		assets: func(o object) []asset { return []asset{lanAsset(o, o.String("id"))} },
		fields: fields{
			"name":            text("The name."),
			"public":          flag("Whether it reaches the internet."),
			"pcc":             text("The id of the cross connect that it joins.").orNull(),
			"ipv4_cidr_block": output(tfkit.String("The IPv4 range of a private LAN.")),
			"ipv6_cidr_block": prop(ipv6).orNull(),
			"ip_failover":     outputBlocks("Its failover groups.", texts(map[string]string{"ip": "The address.", "nic_uuid": "The leading NIC."})).keyed("ip"),
		},
		plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			if change.Changed("public") {
				change.Recompute("ipv4_cidr_block")
			}
			if sameFold(change.String("ipv6_cidr_block"), autoRange) {
				change.Set("ipv6_cidr_block", tfkit.Unknown)
			}
			return nil
		},
		create: func(_ context.Context, _ at, change *tfkit.Change, how *cloud.Creation) error {
			askForRange(change, how.Properties)
			return nil
		},
		update: func(_ context.Context, _ at, change *tfkit.Change, changes cloud.Props) error {
			askForRange(change, changes)
			return nil
		},
	}
}
