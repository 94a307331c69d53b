package kit

import (
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Asset is something that cannot be deleted while it is in use.
type Asset struct{ kind, datacenter, id string }

const (
	addressKind = "address"
	lanKindName = "lan"
)

// The topics of a run's notes on an asset.
const (
	// assetGoes: the plan deletes it.
	assetGoes = "goes"
	// userMoves: an update takes a user off it.
	userMoves = "user moves"
	// assetFreed: a user gives it up, by an update or with its own deletion.
	assetFreed = "freed"
)

func (a Asset) topic(event string) string {
	return event + " " + a.kind + " " + a.datacenter + " " + a.id
}

// AddressAssets are the assets that IP addresses stand for.
func AddressAssets(ips []string) []Asset {
	return lists.Each(ips, func(ip string) Asset { return Asset{kind: addressKind, id: ip} })
}

// LANAsset is a LAN in the object's data center.
func LANAsset(o tfkit.Object, id string) Asset {
	return Asset{lanKindName, TextAt(o, "datacenter_id"), id}
}

// Itself is the assets of a kind to whose objects an attribute refers by id.
func Itself(attribute string) func(tfkit.Object) []Asset {
	return func(o tfkit.Object) []Asset { return []Asset{{kind: attribute, id: o.String("id")}} }
}

func (k Kind) assetsOf(o tfkit.Object) []Asset {
	if k.Assets == nil || o == nil {
		return nil
	}
	return k.Assets(o)
}

// assetsUsedBy reads the attributes by which a resource uses the assets of others.
func (k Kind) assetsUsedBy(o tfkit.Object) (used []Asset) {
	for _, part := range slices.Concat([]tfkit.Object{o}, tfkit.Objects(o["nic"]), tfkit.Objects(o["http_rules"])) {
		for name, value := range part {
			if !tfkit.Given(value) {
				continue
			}
			switch name {
			case "lan", "listener_lan", "target_lan":
				used = append(used, LANAsset(o, part.String(name)))
			case "lans":
				for _, lan := range part.Objects(name) {
					used = append(used, LANAsset(o, lan.String("id")))
				}
			case "ips", "public_ips":
				used = append(used, AddressAssets(part.Strings(name))...)
			case "nat_gateway_ip":
				used = append(used, Asset{kind: addressKind, id: part.String(name)})
			case "pcc", "target_group":
				used = append(used, Asset{kind: name, id: part.String(name)})
			}
		}
	}
	return lists.Without(used, k.assetsOf(o)...)
}
