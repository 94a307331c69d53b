package provider

import (
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// asset is something that cannot be deleted while it is in use.
type asset struct{ kind, datacenter, id string }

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

func (a asset) topic(event string) string {
	return event + " " + a.kind + " " + a.datacenter + " " + a.id
}

func addressAssets(ips []string) []asset {
	return lists.Each(ips, func(ip string) asset { return asset{kind: addressKind, id: ip} })
}

func lanAsset(o object, id string) asset { return asset{lanKindName, given(o, "datacenter_id"), id} }

// itself is the assets of a kind to whose objects an attribute refers by id.
func itself(attribute string) func(object) []asset {
	return func(o object) []asset { return []asset{{kind: attribute, id: o.String("id")}} }
}

func (k kind) assetsOf(o object) []asset {
	if k.assets == nil || o == nil {
		return nil
	}
	return k.assets(o)
}

// assetsUsedBy reads the attributes by which a resource uses the assets of others.
func (k kind) assetsUsedBy(o object) (used []asset) {
	for _, part := range slices.Concat([]object{o}, tfkit.Objects(o["nic"]), tfkit.Objects(o["http_rules"])) {
		for name, value := range part {
			if !tfkit.Given(value) {
				continue
			}
			switch name {
			case "lan", "listener_lan", "target_lan":
				used = append(used, lanAsset(o, part.String(name)))
			case "lans":
				for _, lan := range part.Objects(name) {
					used = append(used, lanAsset(o, lan.String("id")))
				}
			case "ips", "public_ips":
				used = append(used, addressAssets(part.Strings(name))...)
			case "nat_gateway_ip":
				used = append(used, asset{kind: addressKind, id: part.String(name)})
			case "pcc", "target_group":
				used = append(used, asset{kind: name, id: part.String(name)})
			}
		}
	}
	return lists.Without(used, k.assetsOf(o)...)
}
