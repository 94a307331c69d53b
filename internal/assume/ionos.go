package assume

import (
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/sim/kernel"
)

func ionosMakes(r request) kernel.Want {
	return kernel.Want{Kind: kindOf(r.typeName), Name: r.config.text("name"), Within: r.config.text("datacenter_id")}
}

func ionosWants(r request) (wants []kernel.Want) {
	if wants, storage := bucketWants(r); storage {
		return wants
	}
	datacenter := r.config.text("datacenter_id")
	if datacenter != "" {
		wants = append(wants, kernel.Want{Kind: "datacenter", ID: datacenter, Traits: r.config.traits("location")})
	}
	link := func(kind, id string) {
		// A LAN may be one that this configuration makes, which only the apply shows.
		if kind == "lan" && r.step != plugin.Plan || kind != "" && kind != "datacenter" && uuid.Validate(id) == nil {
			wants = append(wants, kernel.Want{Kind: kind, ID: id, Within: datacenter})
		}
	}
	r.config.walk(func(block arguments) {
		for _, argument := range slices.Sorted(maps.Keys(block)) {
			for _, id := range block.texts(argument) {
				link(r.links[argument], id)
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
