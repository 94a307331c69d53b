package servers

import (
	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/hetzner/provider/networks"
	"github.com/settle/settle/internal/tfkit"
)

// Sources declares hcloud_server and hcloud_servers.
func Sources() []kit.DataSource {
	links := networks.ServerPlaceSchema.Without("subnet_id").Computed()
	item := serverSchema.Without("ssh_keys", "user_data", "keep_disk", "public_net", "ignore_remote_firewall_ids",
		"allow_deprecated_images",
		"shutdown_before_deletion", "rebuild_on_image_change", "shutdown_timeout", "power_state").
		With(tfkit.Schema{
			"firewall_ids": tfkit.List("The ids of its firewalls.", tfkit.Int("")),
			"network":      tfkit.Set("Its places in networks.", tfkit.Nested("", links)),
		})
	return kit.Lookups[schema.Server]{
		Kind: servers, Name: "server", Plural: "servers", Item: item, Plain: true,
		One: tfkit.Schema{
			"selector": kit.OldSelector, "with_status": kit.WithStatus, "network": item["network"].Block(),
			"placement_group_id": item["placement_group_id"].Computed().OptionalComputed(),
		},
		Many: tfkit.Schema{"with_status": kit.WithStatus},
	}.DataSources()
}
