package assume

import (
	"cmp"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/sim/kernel"
)

// ionosLinks gives the kind of object that an argument names, in whichever resource or block.
var ionosLinks = map[string]string{
	"server_id": "server", "k8s_cluster_id": "k8s_cluster", "user_id": "user", "user_ids": "user",
	"group_id": "group", "group_ids": "group", "backup_unit_id": "backup_unit", "pcc": "cross_connect",
	"nsg_id": "security_group", "security_groups_ids": "security_group", "target_group": "target_group",
	"volume_id": "volume", "image_name": "snapshot",
	"lan": "lan", "lan_id": "lan", "listener_lan": "lan", "target_lan": "lan",
}

// ionosKinds are the simulator's names, where they are not the provider's.
var ionosKinds = map[string]string{
	"vcpu_server": "server", "cube_server": "server", "gpu_server": "server",
	"nsg": "security_group", "private_crossconnect": "cross_connect",
}

func ionosMakes(r request) kernel.Want {
	return kernel.Want{Kind: cmp.Or(ionosKinds[r.name], r.name), Name: r.config.text("name"), Within: r.config.text("datacenter_id")}
}

func ionosWants(r request) (wants []kernel.Want) {
	datacenter := r.config.text("datacenter_id")
	if datacenter != "" {
		wants = append(wants, kernel.Want{Kind: "datacenter", ID: datacenter, Traits: r.config.traits("location")})
	}
	link := func(kind, id string) {
		// A LAN may be one that this configuration makes, which only the apply shows.
		if kind == "lan" && r.step != plugin.Plan || kind != "" && kind != "lan" && uuid.Validate(id) == nil {
			wants = append(wants, kernel.Want{Kind: kind, ID: id, Within: datacenter})
		}
	}
	r.config.walk(func(block arguments) {
		for _, argument := range slices.Sorted(maps.Keys(block)) {
			for _, id := range block.texts(argument) {
				link(ionosLinks[argument], id)
			}
		}
	})
	for _, lan := range r.config.values("lans") {
		if id := argumentsOf(lan).text("id"); id != "" {
			link("lan", id)
		}
	}
	if found := ionosMakes(r); r.step == plugin.Read {
		found.ID, found.Traits = r.config.text("id"), r.config.traits("location", "email")
		if found.ID+found.Name+found.Traits["email"]+found.Traits["location"] != "" {
			wants = append(wants, found)
		}
	}
	return wants
}
