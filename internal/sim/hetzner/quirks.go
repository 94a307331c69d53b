package hetzner

import "github.com/settle/settle/internal/sim/kernel"

// Quirks implements [kernel.Quirky]. Only states that pass have other names: no client
// could do without the word for "done".
func (Cloud) Quirks() kernel.Quirks {
	return kernel.Quirks{
		Verbatim: []string{"labels", "time_series"},
		Unordered: []string{
			"actions", "next_actions", "resources", "servers", "volumes",
			"firewalls", "rules", "applied_to", "source_ips",
			"destination_ips", "subnets", "routes", "alias_ips", "private_net",
			"services", "targets", "records", "domain_names",
		},
		SortedBy: "sort",
		Upper:    []string{"mac_address", "fingerprint", "source_ips", "destination_ips", "dns_ptr"},
		Renamed: map[string]map[string]string{
			"status": {"initializing": "provisioning", "creating": "preparing", "unknown": "pending_check"},
			"code": {
				"locked": "resource_busy", "action_failed": "operation_failed", "unavailable": "backend_unavailable",
			},
		},
		Defaults: map[string]any{"description": "", "comment": "", "outgoing_traffic": 0, "ingoing_traffic": 0},
	}
}
