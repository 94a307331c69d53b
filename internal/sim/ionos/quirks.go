package ionos

import "github.com/settle/settle/internal/sim/kernel"

// Quirks implements [kernel.Quirky]. Only states that pass have other names: no client
// could do without the word for "done".
func (Cloud) Quirks() kernel.Quirks {
	return kernel.Quirks{
		Verbatim: []string{"labels", "annotations", "headers"},
		Unordered: []string{
			"items", "ips", "ipv6Ips", "publicIps", "targets", "ipFailover", "ipConsumers", "imageAliases",
		},
		SortedBy: "orderBy",
		Upper:    []string{"mac", "sourceMac", "email", "ipv6CidrBlock", "ipv6Ips"},
		Lower:    []string{"availabilityZone", "licenceType", "bus", "algorithm", "action", "direction"},
		Renamed: map[string]map[string]string{
			"status":    {"QUEUED": "SCHEDULED"},
			"state":     {"BUSY": "PROVISIONING", "DEPLOYING": "PREPARING"},
			"errorCode": {"100": "9100", "200": "9200", "309": "9309", "429": "9429", "503": "9503"},
		},
		Defaults: map[string]any{"description": "", "vnet": "", "placementGroupId": "", "secAuthProtection": false},
	}
}
