package ionos

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	maxVolumeSize = 65536 // [assumed]
	maxKeyLength  = 8192  // [live]

	// Properties that no client sees: whether a volume is a template's own disk,
	// and which volume a snapshot is taken of.
	builtIn      = "_builtIn"
	sourceVolume = "_sourceVolume"
)

var (
	hotPlugs = []string{
		"cpuHotPlug", "ramHotPlug", "nicHotPlug", "nicHotUnplug", "discVirtioHotPlug", "discVirtioHotUnplug",
	}
	imageHotPlugs = []string{"cpuHotUnplug", "ramHotUnplug", "discScsiHotPlug", "discScsiHotUnplug"}
	// inherited pass from an image to a volume, and on to a snapshot. [assumed]
	inherited = append([]string{"licenceType", "applicationType", "exposeSerial", "requireLegacyBios"}, hotPlugs...)
)

func diskFields() []field { // [sdk]
	return append(flags(false, hotPlugs...),
		choice(
			"licenceType", "UNKNOWN", "WINDOWS", "WINDOWS2016", "WINDOWS2019",
			"WINDOWS2022", "WINDOWS2025", "RHEL", "LINUX", "OTHER",
		).with(keptByPut),
		text("applicationType").or("UNKNOWN"), flag("exposeSerial").or(false), flag("requireLegacyBios").or(true),
	)
}

func volumeKind() kind {
	key := typed("sshKeys", "an SSH key that is not empty and has at most 8192 characters", func(key string) bool {
		return strings.TrimSpace(key) != "" && len(key) <= maxKeyLength
	})
	return kind{
		name: "volume", apiType: "volume", methods: allMethods, takes: 8 * time.Second, // [assumed]
		fields: append(diskFields(), // [sdk]
			text("name"), choice("type", "HDD", "SSD", "SSD Standard", "SSD Premium", "DAS").with(fixed).or("HDD"),
			number("size", 1, maxVolumeSize).with(keptByPut), choice("bus", "VIRTIO", "IDE").or("VIRTIO"),
			choice("availabilityZone", "AUTO", "ZONE_1", "ZONE_2", "ZONE_3").with(fixed).or("AUTO"),
			text("image").with(fixed), text("imageAlias").with(fixed|writeOnly), text("backupunitId").with(fixed),
			// These are given once and read back as null. [live]
			matching("imagePassword", `[a-zA-Z0-9]{8,50}`).with(fixed|secret),
			listOf(key.with(secret)).with(fixed|secret),
			matching("userData", `[A-Za-z0-9+/\s]*={0,2}\s*`).with(fixed|secret),
			choice("bootOrder", "AUTO", "NONE", "PRIMARY").or("AUTO"),
			output("bootServer"), output("deviceNumber"), output("pciSlot"),
		),
		relations: []relation{labels},
		actions: map[string]action{"restore-snapshot": {
			admit: func(s scope, _ *entity, p props) *refusal {
				if s.find("/snapshots/"+p.Str("snapshotId")) == nil {
					return errNotFound
				}
				return nil
			},
			apply: func(s scope, volume *entity, _ props) { volume.Modified, volume.wipes = s.Now, volume.wipes+1 },
		}},
		accept: func(c change) {
			if server := c.serverOf(c.entity); server != nil && server.Unborn &&
				isTemplated(server.Props) && c.below(server, "volumes")[0] == c.entity {
				c.next[builtIn] = true
			}
		},
		check: checkVolume, settle: settleVolume,
		admit: func(c change) *refusal {
			if server := c.serverOf(c.entity); server != nil && c.creating() {
				return c.admitDevice(server, c.entity)
			}
			return nil
		},
		release: func(s scope, volume *entity) *refusal { return admitDetach(s, nil, volume) },
		removed: func(s scope, volume *entity) { // An attached volume can be deleted. [tests]
			if server := s.serverOf(volume); server != nil {
				s.relink(link{Owner: server.Path, Segment: "volumes", Member: volume.Path, Drop: true})
			}
		},
		derive: func(s scope, volume *entity, p props) {
			if server := s.serverOf(volume); server != nil { // Boot disk or not. [sdk]
				p["bootServer"] = server.ID
			}
			if p.Str("type") == "SSD" && s.Strict(ssdIsPremium) { // [report]
				p["type"] = "SSD Premium"
			}
		},
	}
}

func (s scope) serverOf(volume *entity) *entity {
	if servers := s.holders(volume, "server"); len(servers) > 0 {
		return servers[0]
	}
	return nil
}

// imageOf finds the image or snapshot that a new volume names, in its location. [live]
func (s scope) imageOf(volume *entity, p props) *entity {
	for _, image := range append(s.members("/images"), s.members("snapshot")...) {
		named := image.ID == p.Str("image") || slices.Contains(image.Props.Strs("imageAliases"), p.Str("imageAlias"))
		if named && metroRegion(image.Props.Str("location")) == metroRegion(s.locationOf(volume)) {
			return image
		}
	}
	return nil
}

func checkVolume(c change) *refusal {
	own := c.next.Is(builtIn)
	switch {
	case !c.creating() && c.next.Num("size") < c.old.Num("size"): // [report]
		return invalid("size", "The size of a volume can only grow")
	case own && c.sent.Has("size") && c.changes("size"): // [sdk]
		return invalid("size", "The size of this volume is set by the server's template")
	case !c.creating():
		return nil
	case !own && !c.next.Has("size"): // [sdk]
		return invalid("size", "Attribute 'size' is required")
	case (c.next.Str("type") == "DAS") != (own && serverType(c.serverOf(c.entity).Props) == "CUBE"): // [sdk]
		return invalid("type", "A cube needs one DAS volume, and DAS exists nowhere else")
	case c.next.Has("backupunitId") && c.find("/backupunits/"+c.next.Str("backupunitId")) == nil: // [assumed]
		return invalid("backupunitId", "The backup unit does not exist")
	}
	return checkVolumeImage(c)
}

func checkVolumeImage(c change) *refusal {
	credentials := c.next.Has("imagePassword") || c.next.Has("sshKeys")
	if !c.next.Has("image") && !c.next.Has("imageAlias") {
		if !c.next.Has("licenceType") { // [report]
			return invalid("licenceType", "One of 'image', 'imageAlias' and 'licenceType' is required")
		}
		if credentials { // [sdk]
			return invalid("imagePassword", "A password or SSH keys need a public image")
		}
		return nil
	}
	switch image := c.imageOf(c.entity, c.next); {
	case image == nil:
		return invalid("image", "The image '%s' does not exist in %s",
			cmp.Or(c.next.Str("image"), c.next.Str("imageAlias")), c.locationOf(c.entity))
	case image.Props.Str("imageType") == "CDROM": // [tests]
		return invalid("image", "A volume needs an image of type HDD")
	case image.Props.Is("public") != credentials: // [assumed]
		return invalid("imagePassword", "A public image needs a password or SSH keys, and any other takes neither")
	case c.next.Has("sshKeys") && image.Props.Str("licenceType") != "LINUX": // [sdk]
		return invalid("sshKeys", "SSH keys need a public Linux image")
	case c.next.Has("userData") && image.Kind == "image" && image.Props.Str("cloudInit") != "V1": // [sdk]
		return invalid("userData", "User data needs an image with cloud-init")
	case c.next.Has("size") && c.next.Num("size") < image.Props.Num("size"): // [assumed]
		return invalid("size", "The volume is smaller than its image")
	}
	return nil
}

func settleVolume(c change) {
	if !c.creating() {
		return
	}
	if image := c.imageOf(c.entity, c.next); image != nil {
		c.next["image"], c.next["imageAlias"] = image.ID, nil // Reads show the resolved id. [live]
		inherit(c.next, image.Props)
	}
	server := c.serverOf(c.entity)
	if server == nil {
		return
	}
	c.plug(server, c.entity)
	if c.next.Is(builtIn) { // [live]
		c.next["size"] = c.find("/templates/" + server.Props.Str("templateUuid")).Props["storageSize"]
		c.next["type"] = cmp.Or(c.next.Str("type"), "SSD Premium")
	}
	if c.next.Has("backupunitId") && len(c.below(server, "nics")) == 0 && c.Strict(backupAddsNIC) { // [report]
		c.spawn(server, "nics", c.newID(), props{"name": "backup", "lan": c.freeLANNumber(c.datacenterOf(server))})
	}
}

func inherit(to, from props) {
	for _, name := range inherited {
		if !to.Has(name) {
			to[name] = from[name]
		}
	}
}

func admitAttach(s scope, server, volume *entity) *refusal {
	if other := s.serverOf(volume); other != nil && other != server &&
		(s.Strict(detachFirst) || volume.Props.Is(builtIn)) { // [assumed]
		return refused("The volume is attached to the server '%s'", other.ID)
	}
	return s.admitDevice(server, volume)
}

func admitDetach(_ scope, _, volume *entity) *refusal {
	if volume.Props.Is(builtIn) { // [assumed]
		return refused("The volume belongs to its server's template and goes only with the server")
	}
	return nil
}

func plugVolume(s scope, server, volume *entity) {
	if holders := s.holders(volume, "server"); slices.Contains(holders, server) {
		if holders[0] != server { // Attaching a volume takes it from the server that has it. [tests]
			s.relink(link{Owner: holders[0].Path, Segment: "volumes", Member: volume.Path, Drop: true})
		}
		s.plug(server, volume)
		return
	}
	volume.Props["pciSlot"], volume.Props["deviceNumber"] = nil, nil
	forgetBootDevice(s, server, volume)
}
