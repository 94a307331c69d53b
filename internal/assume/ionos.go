package assume

import (
	"cmp"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/sim/kernel"
)

func ionosMakes(r request) kernel.Want {
	text := r.config.text
	made := kernel.Want{
		Kind: kindOf(r.typeName), Within: cmp.Or(text("datacenter_id"), r.parentID()),
		Name: cmp.Or(text("name"), text("display_name"), text("username"), text("domain")),
	}
	if made.Kind == "object_storage_accesskey" {
		made.Name = text("description")
	}
	return made
}

func ionosWants(r request) (wants []kernel.Want) {
	if wants, storage := bucketWants(r); storage {
		return wants
	}
	outer, place := r.config.text("datacenter_id"), r.config.traits("location")
	link := func(kind, id, datacenter string) {
		if kind == "snapshot" && logsIn(r.config) { // That must be a public image, and those are never made up.
			return
		}
		want := kernel.Want{Kind: kind, ID: id, Within: datacenter}
		if datacenter == "" {
			want.Traits = place
		}
		// A LAN may be one that this configuration makes, which only the apply shows.
		if kind == "lan" && r.step != plugin.Plan || kind != "" && kind != "datacenter" && uuid.Validate(id) == nil {
			wants = append(wants, want)
		}
	}
	r.config.walk(func(block arguments) {
		datacenter := block.text("datacenter_id") // A product's connection names one of its own.
		if datacenter != "" {
			wants = append(wants, kernel.Want{Kind: "datacenter", ID: datacenter, Traits: place})
		}
		for _, argument := range slices.Sorted(maps.Keys(block)) {
			for _, id := range block.texts(argument) {
				link(cmp.Or(r.relative(argument), r.links[argument]), id, cmp.Or(datacenter, outer))
			}
		}
	})
	for _, lan := range r.config.values("lans") {
		if id := argumentsOf(lan).text("id"); id != "" {
			link("lan", id, outer)
		}
	}
	if found := ionosMakes(r); r.step == plugin.Read {
		found.ID, found.Traits = r.config.text("id"), r.config.traits("location", "email", "ip", "partial_match")
		if found.ID+found.Name+found.Traits["email"]+found.Traits["location"]+found.Traits["ip"] != "" {
			wants = append(wants, found)
		}
	}
	return append(wants, prerequisites(r)...)
}

// logsIn reports whether a resource gives a password or keys to a new volume.
func logsIn(config arguments) (found bool) {
	config.walk(func(block arguments) {
		for _, name := range []string{"image_password", "ssh_keys", "ssh_key_path"} {
			found = found || len(block.texts(name)) > 0
		}
	})
	return found
}
