package ionos

import (
	"slices"
	"time"
)

func snapshotKind() kind {
	return kind{
		name: "snapshot", apiType: "snapshot", methods: allMethods, takes: 20 * time.Second, // [assumed]
		fields: slices.Concat(diskFields(), flags(false, imageHotPlugs...), []field{ // [sdk]
			text("name"), text("description"), flag("secAuthProtection").or(false), output("location"), output("size"),
		}),
		relations: []relation{labels},
		check: func(c change) *refusal {
			for _, name := range slices.Concat(hotPlugs, imageHotPlugs) {
				if c.creating() && c.sent.Has(name) { // [sdk]
					return invalid(name, "Attribute is not allowed in create requests")
				}
			}
			if c.creating() && c.find(c.next.Str(sourceVolume)) == nil {
				return refused("The volume does not exist")
			}
			return nil
		},
		settle: func(c change) {
			if volume := c.find(c.next.Str(sourceVolume)); c.creating() {
				c.next["location"], c.next["size"] = c.locationOf(volume), volume.Props["size"]
				c.pick("description", func() any { return "Created from \"" + volume.name() + "\"" }) // [assumed]
				inherit(c.next, volume.Props)
			}
		},
	}
}
