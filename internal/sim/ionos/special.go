package ionos

import (
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// readSpecial answers the paths that are not part of the tree of entities.
func (c call) readSpecial(parts []string) (body any, no *refusal, handled bool) {
	switch path := strings.Join(parts, "/"); {
	case c.Origins.Answers["/"+path] != nil:
		body = c.Origins.Answers["/"+path]
	case path == "":
		body = object{"href": c.href(""), "name": "CLOUD API", "version": "6.0"}
	case parts[0] == "requests":
		body, no = c.readRequests(parts[1:])
	case path == "contracts":
		body = c.contracts()
	case path == "k8s/versions":
		body = listedVersions
	case path == "k8s/versions/default":
		body = defaultKubernetesVersion
	case path == "labels":
		body = c.allLabels()
	case len(parts) == 2 && parts[0] == "locations":
		inCountry := func(s scope, _ *entity) []*entity {
			return lists.Where(s.members("location"), func(e *entity) bool {
				return strings.HasPrefix(e.ID, parts[1]+"/")
			})
		}
		body, no = c.list(place{owner: root, relation: relation{segment: path, list: inCountry}})
	case len(parts) >= 2 && len(parts) <= 4 && parts[0] == "um" && parts[1] == "resources":
		body, no = c.resources(parts[2:])
	default:
		return nil, nil, false
	}
	return body, no, true
}

func (c call) contracts() object {
	const ample = 1_000_000
	total := func(kind, property string, types ...string) (sum float64) {
		for _, e := range c.members(kind) {
			if len(types) == 0 || slices.Contains(types, e.Props.Str("type")) {
				sum += e.Props.Num(property)
			}
		}
		return sum
	}
	quota := func(kind string) int {
		if most, capped := c.Conditions.Quotas[kind]; capped {
			return most
		}
		return ample
	}
	inUse := lists.Where(c.consumers(), func(use consumer) bool { return c.blockOf(use.ip) != nil })
	body := c.collection(root, "contracts")
	body["items"] = []any{object{"type": "contract", "properties": object{
		"contractNumber": contractNumber, "owner": ownerEmail, "status": "BILLABLE", "regDomain": "example.com",
		"resourceLimits": object{ // [spec]
			"coresPerServer": maxCores, "coresPerContract": ample, "coresProvisioned": total("server", "cores"),
			"ramPerServer": maxRAM, "ramPerContract": 1024 * ample, "ramProvisioned": total("server", "ram"),
			"hddLimitPerVolume": maxVolumeSize, "hddLimitPerContract": ample,
			"hddVolumeProvisioned": total("volume", "size", "HDD"),
			"ssdLimitPerVolume":    maxVolumeSize, "ssdLimitPerContract": ample,
			"ssdVolumeProvisioned": total("volume", "size", "SSD", "SSD Standard", "SSD Premium"),
			"dasVolumeProvisioned": total("volume", "size", "DAS"),
			"reservableIps":        ample, "reservedIpsOnContract": total("ipblock", "size"),
			"reservedIpsInUse":     len(inUse),
			"k8sClusterLimitTotal": quota("k8s_cluster"), "k8sClustersProvisioned": len(c.Members.Of("k8s_cluster")),
			"nlbLimitTotal":        quota("network_load_balancer"),
			"nlbProvisioned":       len(c.Members.Of("network_load_balancer")),
			"natGatewayLimitTotal": quota("nat_gateway"), "natGatewayProvisioned": len(c.Members.Of("nat_gateway")),
			"securityGroupsPerVdc": groupsPerDatacenter, "securityGroupsPerResource": groupsPerMember,
			"rulesPerSecurityGroup": rulesPerGroup,
		},
	}}}
	return body
}

// resources serves /um/resources[/type[/id]]: whatever can be shared. [spec]
func (c call) resources(parts []string) (any, *refusal) {
	items := []any{}
	for _, e := range lists.Where(c.shareable(), c.visible) {
		if len(parts) > 0 && parts[0] != e.kind().apiType || len(parts) > 1 && parts[1] != e.ID {
			continue
		}
		item := c.reference(e.Kind, e.ID, e.Path)
		item["metadata"] = e.Overlay["metadata"].Within.Apply(c.metadata(e))
		item["properties"] = object{"name": e.name(), "secAuthProtection": e.Props.Is("secAuthProtection")}
		items = append(items, item)
	}
	if len(parts) < 2 {
		body := c.collection(root, "um/resources")
		body["items"] = items
		return body, nil
	}
	if len(items) == 0 {
		return nil, errNotFound
	}
	return items[0], nil
}
