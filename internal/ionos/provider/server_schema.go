package provider

import (
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

const (
	serversPath = datacenterPath + "/servers"
	// serverDepth reaches the rules of a server's NICs.
	serverDepth = 4
)

// flavour is one of the four server resources, which share all their code.
type flavour struct {
	name, doc string
	// serverType is the API's type, or "" where the configuration chooses it.
	serverType            string
	server, volume, nic   fields
	leastVolume, leastNIC int
	mostRules             int
}

func serverFlavours() []flavour {
	server, volume := serverFields(), volumeFields()
	legacy := fields{}
	for name, f := range credentialFields() {
		// The official provider copies these into the state, whichever place sets them.
		legacy[name] = aside(f.attr.OptionalComputed().Deprecated("Set " + name + " on the server itself."))
	}
	templated := server.without("cores", "ram", "cpu_family", "type", "nic_multi_queue", "firewallrule_ids", "label", "ssh_keys").with(fields{
		"template_uuid": server["template_uuid"].required(),
		"ssh_key_path":  server["ssh_key_path"].cloudChosen(),
	})
	return []flavour{{
		name: "server", doc: "A virtual server, with dedicated cores unless its type says otherwise.",
		server: server, volume: volume.with(legacy), nic: nicFields(),
	}, {
		name: "vcpu_server", doc: "A virtual server with shared cores.", serverType: "VCPU", leastVolume: 1,
		server: server.without("allow_replace", "template_uuid", "ssh_key_path").with(fields{
			"cores": server["cores"].required(), "ram": server["ram"].required(), "ssh_keys": server["ssh_keys"].with(tfkit.Attr.Replaces),
			"cpu_family": output(server["cpu_family"].attr.Computed()), "type": output(server["type"].attr.Computed()),
		}),
		volume: volume, nic: nicFields(),
	}, {
		name: "cube_server", doc: "A server of a fixed size with a local disk.", serverType: "CUBE", leastVolume: 1, leastNIC: 1, mostRules: 1,
		server: templated, volume: volume.without("size").with(legacy.without("ssh_keys")), nic: nicFields(),
	}, {
		name: "gpu_server", doc: "A server of a fixed size with graphics processors.", serverType: "GPU", leastVolume: 1, mostRules: 1,
		server: templated.without("boot_cdrom"), volume: volume.without("size").with(fields{"disk_type": volume["disk_type"].cloudChosen()}), nic: nicFields(),
	}}
}

func serverFields() fields {
	credentials := credentialFields()
	bootCDROM := prop(tfkit.String("The id of the CD-ROM image to boot from.").OptionalComputed().
		Deprecated("Use ionoscloud_server_boot_device_selection.")).orNull().without(inRead)
	bootCDROM.send = func(id any) any { return cloud.Props{"id": id} }
	power := choice("Whether it is on.", cloud.Running, "SHUTOFF", "SUSPENDED", "PAUSED")
	return credentials.with(fields{
		"name": nameField,
		"hostname": prop(tfkit.String("The host name.").OptionalComputed().
			Check(tfkit.OrEmpty(tfkit.Matching(`^[a-z0-9][a-z0-9-]{0,62}$`, "must be at most 63 of a-z, 0-9 and -, and not start with -")))).orNull(),
		"type":              choice("The kind of server.", "ENTERPRISE", "VCPU", "CUBE", "GPU").cloudChosen().once(),
		"template_uuid":     text("The id of the template that gives its size.").orNull().once(),
		"cores":             number("The number of cores.", 0, 1<<10).cloudChosen().orNull(),
		"ram":               prop(tfkit.Int("The memory in MB, a multiple of 256.").OptionalComputed().Check(tfkit.Between(0, 1<<24), multipleOf(256))).orNull(),
		"cpu_family":        text("The CPU family, such as `INTEL_SKYLAKE`.").cloudChosen().orNull(),
		"availability_zone": choice("Its zone.", "AUTO", "ZONE_1", "ZONE_2").cloudChosen().once(),
		"nic_multi_queue":   flag("Whether its NICs use several queues. A change restarts the server.").orNull(),
		"boot_cdrom":        bootCDROM,
		"vm_state":          output(power.cloudChosen().attr.Same(cloud.SamePower)),

		"image_name":     aside(imageNameAttr.OptionalComputed()),
		"image_password": credentials["image_password"].cloudChosen().with(tfkit.Attr.Sensitive),
		"boot_image":     aside(tfkit.String("The id of the image that its volume was made from.").OptionalComputed()),
		"boot_volume":    aside(tfkit.String("The id of the volume that it boots from.")),
		"primary_ip":     aside(tfkit.String("The first address of the `nic` block's NIC.")),

		"primary_nic":       aside(tfkit.String("The id of the `nic` block's NIC.").Owns()),
		"inline_volume_ids": aside(tfkit.List("The id of the `volume` block's volume.", idList).Owns()),
		"firewallrule_id":   aside(tfkit.String("The id of the first `firewall` block's rule.").Owns()),
		"firewallrule_ids":  aside(tfkit.List("The ids of the `firewall` blocks' rules.", idList).OptionalComputed().Owns()),

		"allow_replace":       allowReplace,
		"security_groups_ids": securityGroupsField,
		"label": aside(tfkit.SetBlock("A label.", tfkit.Schema{
			"key":   tfkit.String("The key.").Required().Check(tfkit.NotBlank),
			"value": tfkit.String("The value.").Required().Check(tfkit.NotBlank),
		})),
	})
}

func inlineRuleFields() fields {
	rule := ruleFields()
	return rule.with(fields{"id": aside(tfkit.String("The rule's id.")), "type": rule["type"].or("INGRESS")})
}

// schema marks the blocks unreadable: an import cannot know which children the configuration describes.
func (f flavour) schema() tfkit.Schema {
	nic := f.nic.schema().With(tfkit.Schema{
		"id": tfkit.String("The NIC's id."),
		"firewall": tfkit.ListBlock("A rule of its firewall. A changed rule is added before the old one goes.", inlineRuleFields().schema()).
			Items(0, f.mostRules).Unordered().Key(ruleKey).Unreadable(),
	})
	return f.kind().schema().With(tfkit.Schema{
		"volume": tfkit.ListBlock("The volume that is made and deleted with the server.", f.volume.schema()).Items(f.leastVolume, 1).Unreadable(),
		"nic":    tfkit.ListBlock("The NIC that is made with the server.", nic).Items(f.leastNIC, 1).Unreadable(),
	})
}

func (f flavour) kind() kind {
	k := kind{name: f.name, doc: f.doc, path: serversPath, depth: serverDepth, fields: f.server, parts: []part{securityGroupsPart}}
	if f.has("label") {
		k.parts = append(k.parts, labelsPart)
	}
	return k
}

func (f flavour) has(name string) bool { _, found := f.server[name]; return found }

func (f flavour) resource() resource {
	k := f.kind()
	k.plan = f.plan
	r := k.resource()
	r.Schema, r.Create, r.Read, r.Update, r.Delete, r.Import = f.schema(), f.create, f.read, f.update, f.delete, f.importServer
	r.Server = true
	if f.has("firewallrule_ids") {
		r.ImportID = tfkit.IDForm("$datacenter_id/$id/$primary_nic/$firewallrule_id")
	}
	return r
}
