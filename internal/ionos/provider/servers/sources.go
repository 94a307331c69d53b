package servers

import (
	"context"
	"encoding/json"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/firewalls"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/ionos/provider/volumes"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Sources declares a data source for each server resource.
func Sources() []kit.DataSource { return lists.Each(serverFlavours(), flavour.dataSource) }

func attachedVolumeFields() kit.Fields {
	return volumes.Fields().With(kit.IDField).With(volumes.CredentialFields().Without("ssh_key_path")).With(kit.Fields{
		"type":       kit.Output(tfkit.String("The kind of storage.")),
		"image_name": kit.Output(tfkit.String("The id of the image that it was made from.")).As("image"),
	})
}

// attachments are what a server's data sources show beyond its properties.
func attachments(volume kit.Fields) tfkit.Schema {
	number := kit.Output(tfkit.Int("The ICMP number."))
	rule := firewalls.RuleFields().With(kit.IDField).With(kit.Fields{"icmp_type": number, "icmp_code": number})
	nic := networks.NICFields().With(kit.IDField).With(kit.Fields{
		"firewall_rules":      kit.Outputs("Its rules.", rule),
		"security_groups_ids": kit.Aside(firewalls.GroupsList["security_groups_ids"]),
	})
	cdrom := volumes.ImageFields().Without("type", "expose_serial", "require_legacy_bios").With(kit.IDField)
	return tfkit.Schema{
		"volumes": kit.Outputs("Its volumes, oldest first.", volume).Attr,
		"nics":    kit.Outputs("Its NICs, oldest first.", nic).Attr,
		"cdroms":  kit.Outputs("Its CD-ROMs.", cdrom).Attr,
		"token":   tfkit.String("The token for its remote console. A list of servers leaves it out."),
	}
}

func readConsoleToken(ctx context.Context, here kit.Place, _ cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	var console struct{ Token string }
	content, err := here.Document(ctx, here.Path+"/token")
	if err == nil {
		err = json.Unmarshal(content, &console)
	}
	return tfkit.Object{"token": console.Token}, err
}

func readAttachments(_ context.Context, _ kit.Place, live cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	o := bootAttributes(live).With(tfkit.Object{
		"volumes": lists.Each(live.Children("volumes"), attachedVolumeFields().Entity),
		"cdroms":  lists.Each(live.Children("cdroms"), volumes.ImageFields().Entity),
		"nics": lists.Each(live.Children("nics"), func(nic cloud.Entity) tfkit.Object {
			return networks.NICFields().Entity(nic).With(tfkit.Object{
				"firewall_rules":      lists.Each(nic.Children("firewallrules"), firewalls.RuleFields().Entity),
				"security_groups_ids": nic.ChildIDs("securitygroups"),
			})
		}),
	})
	if volumes := live.Children("volumes"); len(volumes) > 0 {
		o["boot_image"] = volumes[0].Properties["image"]
	}
	return o, nil
}

// serverSourceKind shows every property, whichever flavour is asked for.
func serverSourceKind(name string, notOnVolumes ...string) (kit.Kind, kit.Search) {
	hidden := append([]string{
		"image_name", "primary_ip", "primary_nic", "inline_volume_ids", "firewallrule_id", "firewallrule_ids",
		"allow_replace", "label",
	}, volumes.CredentialNames...)
	fs := serverFields().Without(hidden...)
	fs["boot_cdrom"] = kit.Aside(tfkit.String("The id of the CD-ROM image that it boots from."))
	fs["labels"] = kit.Aside(kit.Outputs("Its labels.", kit.Texts(map[string]string{
		"id":    "The same as the key.",
		"key":   "The key.",
		"value": "The value.",
	})).Attr)
	s := kit.ByName("server")
	s.Says.Both = kit.UpperCaseBoth
	s.Parts = []kit.Part{{Read: readConsoleToken}} // Only for one server: a list must not put every token in the state.
	s.Schema = attachments(attachedVolumeFields().Without(notOnVolumes...)).With(firewalls.GroupsList)
	parts := []kit.Part{firewalls.GroupsPart, labelsPart, {Read: readAttachments}}
	return kit.Kind{Name: name, Path: kit.ServersPath, Depth: kit.ServerDepth, Fields: fs, Parts: parts}, s
}

func (f flavour) dataSource() kit.DataSource {
	notOnVolumes := []string{"disk_type"}
	if cloud.HasTemplate(f.serverType) {
		notOnVolumes = append(notOnVolumes, "size", "expose_serial")
	}
	k, s := serverSourceKind(f.name, notOnVolumes...)
	source := k.DataSource(s)
	if cloud.HasTemplate(f.serverType) {
		source.Schema = source.Schema.Without("type", "labels", "nic_multi_queue")
	} else if f.serverType == "" {
		source.Schema = source.Schema.Searchable("type", "template_uuid")
	}
	return source
}

// ListSource declares the data source ionoscloud_servers.
func ListSource() kit.DataSource {
	k, s := serverSourceKind("servers", "type")
	server := k.Fields.Schema().With(s.Schema).With(kit.IDField.Schema()).Without("security_groups_ids")
	return kit.ListSource(k, "Lists the servers of a data center.", "servers", server, kit.Headlines{
		None: "no servers found for criteria, please check your filter configuration",
		ByID: "an error occurred while fetching servers",
	})
}
