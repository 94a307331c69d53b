package servers

import (
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/firewalls"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/volumes"
	"github.com/settle/settle/internal/tfkit"
)

// schema marks the blocks unreadable: an import cannot know which children the configuration describes.
func (f flavour) schema() tfkit.Schema {
	nic := f.nic.Schema().With(tfkit.Schema{
		"id": tfkit.String("The NIC's id."),
		"firewall": tfkit.ListBlock("A rule of its firewall. A changed rule is added before the old one goes.",
			inlineRuleFields().Schema()).
			Items(0, f.mostRules).Unordered().Key(firewalls.RuleKey).Unreadable(),
	})
	return f.kind().Schema().With(tfkit.Schema{
		"volume": tfkit.ListBlock("The volume that is made and deleted with the server.", f.volume.Schema()).
			Items(f.leastVolume, 1).Unreadable(),
		"nic": tfkit.ListBlock("The NIC that is made with the server.", nic).Items(f.leastNIC, 1).Unreadable(),
	})
}

func serverFields() kit.Fields {
	credentials := volumes.CredentialFields()
	bootCDROM := kit.Prop(tfkit.String("The id of the CD-ROM image to boot from.").OptionalComputed().
		Deprecated("Use ionoscloud_server_boot_device_selection.")).OrNull().Without(kit.InRead)
	bootCDROM.Send = func(id any) any { return cloud.Props{"id": id} }
	power := kit.Choice("Whether it is on.", cloud.Running, "SHUTOFF", "SUSPENDED", "PAUSED")
	return credentials.With(kit.Fields{
		"name": kit.NameField,
		"hostname": kit.Prop(tfkit.String("The host name.").OptionalComputed().
			Check(tfkit.OrEmpty(tfkit.Matching(`^[a-z0-9][a-z0-9-]{0,62}$`,
				"must be at most 63 of a-z, 0-9 and -, and not start with -")))).OrNull(),
		"type": kit.Choice("The kind of server.", "ENTERPRISE", "VCPU", "CUBE", "GPU").
			CloudChosen().Once().Usually("ENTERPRISE"),
		"template_uuid": kit.Text("The id of the template that gives its size.").OrNull().Once(),
		"cores":         kit.Number("The number of cores.", 0, 1<<10).CloudChosen().OrNull(),
		"ram": kit.Prop(tfkit.Int("The memory in MB, a multiple of 256.").OptionalComputed().
			Check(tfkit.Between(0, 1<<24), kit.MultipleOf(256))).OrNull(),
		"cpu_family":        kit.Text("The CPU family, such as `INTEL_SKYLAKE`.").CloudChosen().OrNull(),
		"availability_zone": kit.Choice("Its zone.", "AUTO", "ZONE_1", "ZONE_2").CloudChosen().Once().Usually("AUTO"),
		"nic_multi_queue":   kit.Flag("Whether its NICs use several queues. A change restarts the server.").OrNull(),
		"boot_cdrom":        bootCDROM,
		"vm_state":          kit.Output(power.CloudChosen().Attr.Same(cloud.SamePower)).Usually(cloud.Running),

		"image_name":     kit.Aside(volumes.ImageNameAttr.OptionalComputed()),
		"image_password": credentials["image_password"].CloudChosen().With(tfkit.Attr.Sensitive),
		"boot_image": kit.Aside(tfkit.String("The id of the image that its volume was made from.").OptionalComputed()).
			With(tfkit.Attr.Unwritten).RefersTo("ionoscloud_snapshot"),
		"boot_volume": kit.Aside(tfkit.String("The id of the volume that it boots from.")),
		"primary_ip":  kit.Aside(tfkit.String("The first address of the `nic` block's NIC.").Assigned()),

		"primary_nic":       kit.Aside(tfkit.String("The id of the `nic` block's NIC.").Owns()),
		"inline_volume_ids": kit.Aside(tfkit.List("The id of the `volume` block's volume.", kit.AnyText).Owns()),
		"firewallrule_id":   kit.Aside(tfkit.String("The id of the first `firewall` block's rule.").Owns()),
		"firewallrule_ids": kit.Aside(tfkit.List("The ids of the `firewall` blocks' rules.", kit.AnyText).
			OptionalComputed().Owns().Unwritten()),

		"allow_replace":       kit.AllowReplace,
		"security_groups_ids": firewalls.GroupsField,
		"label": kit.Aside(tfkit.SetBlock("A label.", tfkit.Schema{
			"key":   tfkit.String("The key.").Required().Check(tfkit.NotBlank),
			"value": tfkit.String("The value.").Required().Check(tfkit.NotBlank),
		})),
	})
}

// templatedFields are those of a server whose size comes from a template.
func templatedFields() kit.Fields {
	server := serverFields()
	sized := []string{"cores", "ram", "cpu_family", "type", "nic_multi_queue"}
	return server.Without(sized...).Without("firewallrule_ids", "label", "ssh_keys").With(kit.Fields{
		"template_uuid": server["template_uuid"].Required(),
		"ssh_key_path":  server["ssh_key_path"].CloudChosen(),
	})
}

// legacyCredentials are the password and keys where they used to be set: in the volume block.
func legacyCredentials() kit.Fields {
	legacy := kit.Fields{}
	for name, f := range volumes.CredentialFields() {
		// The official provider copies these into the state, whichever place sets them.
		legacy[name] = kit.Aside(f.Attr.OptionalComputed().Deprecated("Set " + name + " on the server itself."))
	}
	return legacy
}

func inlineRuleFields() kit.Fields {
	rule := firewalls.RuleFields()
	return rule.With(kit.Fields{"id": kit.Aside(tfkit.String("The rule's id.")), "type": rule["type"].Or("INGRESS")})
}
