package ionos

import (
	"cmp"
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
)

const (
	running = "RUNNING"
	shutOff = "SHUTOFF"

	maxDevices   = 24 // volumes and NICs together [sdk]
	maxCDROMs    = 2  // [sdk]
	firstPCISlot = 5  // [live]
)

// The state that powering off leaves each type of server in. [tests]
var offState = map[string]string{"ENTERPRISE": shutOff, "VCPU": shutOff, "CUBE": "SUSPENDED", "GPU": "PAUSED"}

var bootDevices = []string{"bootVolume", "bootCdrom"}

func serverType(p props) string { return cmp.Or(p.Str("type"), "ENTERPRISE") }

func isTemplated(p props) bool { return serverType(p) == "CUBE" || serverType(p) == "GPU" }

func serverKind() kind {
	device := func(name string) field {
		return record(name, text("id").with(required), output("type"), output("href"))
	}
	return kind{
		name: "server", apiType: "server", methods: allMethods, takes: 18 * time.Second, // 27 s has been seen. [report]
		fields: []field{ // [sdk]
			text("name"), matching("hostname", `([a-z0-9][a-z0-9-]{0,62})?`), text("templateUuid").with(fixed),
			choice("type", "ENTERPRISE", "VCPU", "CUBE", "GPU").with(fixed).or("ENTERPRISE"),
			number("cores", 1, maxCores).with(keptByPut), number("ram", 256, maxRAM).with(keptByPut),
			choice("cpuFamily", cpuFamilies...).with(keptByPut),
			choice("availabilityZone", "AUTO", "ZONE_1", "ZONE_2").or("AUTO"),
			device("bootVolume").with(keptByPut), device("bootCdrom").with(keptByPut),
			flag("nicMultiQueue"), text("placementGroupId"), output("vmState"),
		},
		relations: []relation{
			{
				segment: "volumes", kind: "volume", home: inDatacenter("volumes"),
				admit: admitAttach, release: admitDetach, changed: plugVolume,
			},
			{segment: "nics", kind: "nic"},
			{segment: "cdroms", kind: "image", home: at("/images"), admit: admitCDROM, changed: forgetBootDevice},
			{segment: "gpus", kind: "gpu", unlisted: true},
			securityGroups, labels,
		},
		actions: map[string]action{
			"start": power(false, true), "stop": power(false, false),
			"resume": power(true, true), "suspend": power(true, false),
			"reboot": {apply: func(s scope, server *entity, _ props) {
				server.boots++
				s.setPower(server, true)
			}},
		},
		extras: map[string]func(scope, *entity) object{
			"token": func(_ scope, e *entity) object { return object{"token": digest("console" + e.ID)} },
			"remoteconsole": func(_ scope, e *entity) object {
				return object{"url": "https://console.example.com/" + e.ID}
			},
		},
		check: checkServer, admit: admitServer, settle: settleServer,
		removed: func(s scope, server *entity) {
			for _, volume := range s.below(server, "volumes") {
				if volume.Props.Is(builtIn) { // The template's disk goes with the server [tests]; others stay. [sdk]
					s.remove(volume)
				} else {
					volume.Props["pciSlot"], volume.Props["deviceNumber"] = nil, nil
				}
			}
		},
	}
}

func gpuKind() kind {
	return kind{name: "gpu", apiType: "gpu", fields: lists.Each([]string{"name", "vendor", "model", "type"}, output)}
}

func checkServer(c change) *refusal {
	kind := serverType(c.next)
	if kind != "ENTERPRISE" && c.sent.Has("cpuFamily") { // [live]
		return refused("The attribute 'cpuFamily' must not be provided for %s servers.", kind)
	}
	if isTemplated(c.next) {
		return checkTemplated(c)
	}
	for _, name := range []string{"cores", "ram"} {
		if !c.next.Has(name) { // [sdk]
			return invalid(name, "Attribute '%s' is required", name)
		}
	}
	switch {
	case c.sent.Has("templateUuid"): // [sdk]
		return invalid("templateUuid", "Only CUBE and GPU servers have a template")
	case int(c.next.Num("ram"))%256 != 0: // [live]
		return invalid("ram", "RAM of requested server is not a multiple of 256")
	}
	return c.admitFamily(c.sent, c.locationOf(c.entity))
}

func checkTemplated(c change) *refusal {
	for _, name := range []string{"cores", "ram", "nicMultiQueue"} {
		if c.sent.Has(name) { // [sdk]
			return invalid(name, "The attribute must not be provided for a server with a template")
		}
	}
	template := c.find("/templates/" + c.next.Str("templateUuid"))
	switch {
	case template == nil || template.Props.Has("gpus") != (serverType(c.next) == "GPU"):
		return invalid("templateUuid", "There is no such template for a %s server", serverType(c.next))
	case c.sent.Has("availabilityZone") && c.sent.Str("availabilityZone") != "AUTO": // [sdk]
		return invalid("availabilityZone", "A server with a template must be in zone AUTO")
	case c.creating() &&
		!slices.ContainsFunc(c.below(c.entity, "volumes"), func(v *entity) bool { return v.Props.Is(builtIn) }):
		return refused("A %s server must be created with its volume", serverType(c.next)) // [sdk]
	}
	return nil
}

func admitServer(c change) *refusal {
	if c.old.Str("vmState") == offState["CUBE"] && c.Strict(frozenCubes) { // [assumed]
		return refused("A suspended cube cannot be changed")
	}
	if c.sent.Has("bootVolume") && c.sent.Has("bootCdrom") { // [assumed]
		return invalid("bootCdrom", "A server boots from a volume or from a CD-ROM, not both")
	}
	if c.sent.Has("bootVolume") {
		volume := c.bootDevice(c.entity, c.sent, "bootVolume")
		if volume == nil {
			return refused("The boot volume does not exist")
		}
		return admitAttach(c.scope, c.entity, volume)
	}
	if c.sent.Has("bootCdrom") {
		image := c.bootDevice(c.entity, c.sent, "bootCdrom")
		if image == nil {
			return refused("The boot CD-ROM does not exist")
		}
		return admitCDROM(c.scope, c.entity, image)
	}
	return nil
}

func (s scope) bootDevice(server *entity, p props, name string) *entity {
	if !p.Has(name) {
		return nil
	}
	if name == "bootCdrom" {
		return s.find("/images/" + p.Child(name).Str("id"))
	}
	return s.find(server.datacenterPath() + "/volumes/" + p.Child(name).Str("id"))
}

func settleServer(c change) {
	// Choosing a boot device attaches it, and drops the other kind. [assumed]
	for _, boot := range [][3]string{{"bootVolume", "volumes", "bootCdrom"}, {"bootCdrom", "cdroms", "bootVolume"}} {
		if device := c.bootDevice(c.entity, c.sent, boot[0]); device != nil {
			c.relink(link{Owner: c.Path, Segment: boot[1], Member: device.Path})
			c.next[boot[2]] = nil
		}
	}
	if !c.creating() {
		if needsRestart(c) {
			c.boots++
		}
		return
	}
	c.next["vmState"] = running                                    // [live]
	c.pick("hostname", func() any { return "server-" + c.ID[:8] }) // [assumed]
	if template := c.find("/templates/" + c.next.Str("templateUuid")); template != nil {
		c.next["cores"], c.next["ram"] = template.Props["cores"], template.Props["ram"] // [live]
		c.pick("cpuFamily", func() any { return "AMD_EPYC" })                           // [live]
		for _, gpu := range template.Props.Children("gpus") {
			c.spawn(c.entity, "gpus", c.newID(), gpu.With(props{"name": "GPU 1"}))
		}
	} else {
		c.next["nicMultiQueue"] = c.next.Is("nicMultiQueue")
		c.pick("cpuFamily", func() any { return c.offeredFamilies(c.locationOf(c.entity))[0] }) // [sdk]
	}
	// The first volume boots [assumed], though a server can have a volume and no boot volume. [live]
	volumes := c.below(c.entity, "volumes")
	if len(volumes) > 0 && !c.next.Has("bootCdrom") && !c.next.Has("bootVolume") &&
		(volumes[0].Props.Has("image") || volumes[0].Props.Has("imageAlias") || !c.Strict(firstVolumeNotBoot)) {
		c.next["bootVolume"] = object{"id": volumes[0].ID}
	}
	if group := c.datacenterOf(c.entity).Props.Str("defaultSecurityGroupId"); group != "" { // [docs]
		c.join(c.Path+"/securitygroups", c.find(c.datacenterPath()+"/securitygroups/"+group))
	}
}

// needsRestart knows the changes that a running server cannot take: other hardware, less of it,
// or more without hot plug. Only the events show the restart. [assumed]
func needsRestart(c change) bool {
	var disk props
	if boot := c.bootDevice(c.entity, c.next, "bootVolume"); boot != nil {
		disk = boot.Props
	}
	cold := func(name, hotPlug string) bool {
		return c.next.Num(name) < c.old.Num(name) || c.changes(name) && !disk.Is(hotPlug)
	}
	return cold("cores", "cpuHotPlug") || cold("ram", "ramHotPlug") ||
		c.changes("cpuFamily") || c.next.Is("nicMultiQueue") != c.old.Is("nicMultiQueue")
}

// power is one of the two pairs of power actions; the wrong pair is refused. [report]
func power(templated, on bool) action {
	return action{
		admit: func(_ scope, server *entity, _ props) *refusal {
			if isTemplated(server.Props) != templated {
				return refused("This action is not available for a %s server", serverType(server.Props))
			}
			return nil
		},
		apply: func(s scope, server *entity, _ props) { s.setPower(server, on) },
	}
}

func (s scope) setPower(server *entity, on bool) {
	wasStopped := server.Props.Str("vmState") == shutOff
	server.Props["vmState"], server.Modified = running, s.Now
	if !on {
		server.Props["vmState"] = cmp.Or(offState[serverType(server.Props)], shutOff)
	}
	// A public address that is not reserved does not survive a stop. [sdk]
	for _, nic := range s.below(server, "nics") {
		if ips := nic.Props.Strs("ips"); on && wasStopped && len(ips) > 0 &&
			slices.Contains(nic.Picked, "ips") && !isPrivate(ips[0]) {
			nic.Props["ips"] = wire.List(s.newPublicIP())
			s.touch(nic)
		}
	}
}

func (s scope) admitDevice(server, device *entity) *refusal {
	devices := append(s.below(server, "volumes"), s.below(server, "nics")...)
	if len(lists.Without(devices, device)) >= maxDevices {
		return refused("A server has at most %d volumes and NICs", maxDevices)
	}
	return nil
}

// plug gives a volume or NIC the lowest free slot and device number. [live]
func (s scope) plug(server, device *entity) {
	lowestFree := func(name string, from float64, among []*entity) {
		for slices.ContainsFunc(among, func(other *entity) bool { return other.Props.Num(name) == from }) {
			from++
		}
		device.Props[name] = from
	}
	if !device.Props.Has("pciSlot") {
		lowestFree("pciSlot", firstPCISlot, append(s.below(server, "volumes"), s.below(server, "nics")...))
		lowestFree("deviceNumber", 1, s.below(server, device.Kind+"s"))
	}
}

func admitCDROM(s scope, server, image *entity) *refusal {
	attached := s.below(server, "cdroms")
	switch {
	case image.Props.Str("imageType") != "CDROM" ||
		image.Props.Str("location") != metroRegion(s.locationOf(server)): // [live]
		return refused("The image is not a CD-ROM of the server's location")
	case len(attached) >= maxCDROMs && !slices.Contains(attached, image):
		return refused("A server has at most %d CD-ROMs", maxCDROMs)
	}
	return nil
}

// forgetBootDevice clears the boot setting that names a device no longer attached. [assumed]
func forgetBootDevice(s scope, server, device *entity) {
	if slices.Contains(s.below(server, "volumes"), device) || slices.Contains(s.below(server, "cdroms"), device) {
		return
	}
	for _, name := range bootDevices {
		if server.Props.Child(name).Str("id") == device.ID {
			server.Props[name] = nil
		}
	}
}
