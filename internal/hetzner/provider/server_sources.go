package provider

import (
	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/tfkit"
)

func serverSources() []dataSource {
	links := serverPlaceSchema.Without("subnet_id").Computed()
	item := serverSchema.Without("ssh_keys", "user_data", "keep_disk", "public_net", "ignore_remote_firewall_ids", "allow_deprecated_images",
		"shutdown_before_deletion", "rebuild_on_image_change", "shutdown_timeout", "power_state").
		With(tfkit.Schema{"firewall_ids": tfkit.List("The ids of its firewalls.", tfkit.Int("")), "network": tfkit.Set("Its places in networks.", tfkit.Nested("", links))})
	return lookups[schema.Server]{
		kind: servers, name: "server", plural: "servers", item: item, plain: true,
		one: tfkit.Schema{
			"selector": oldSelector, "with_status": withStatus, "network": item["network"].Block(),
			"placement_group_id": item["placement_group_id"].Computed().OptionalComputed(),
		},
		many: tfkit.Schema{"with_status": withStatus},
	}.sources()
}
