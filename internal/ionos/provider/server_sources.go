package provider

import (
	"context"
	"encoding/json"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var anID = fields{"id": aside(tfkit.String("The API's id."))}

func attachedVolumeFields() fields {
	return volumeFields().with(anID).with(credentialFields().without("ssh_key_path")).with(fields{
		"type":       output(tfkit.String("The kind of storage.")),
		"image_name": output(tfkit.String("The id of the image that it was made from.")).as("image"),
	})
}

// attachments are what a server's data sources show beyond its properties.
func attachments(volume fields) tfkit.Schema {
	number := output(tfkit.Int("The ICMP number."))
	rule := ruleFields().with(anID).with(fields{"icmp_type": number, "icmp_code": number})
	nic := nicFields().with(anID).with(fields{
		"firewall_rules": outputs("Its rules.", rule), "security_groups_ids": aside(securityGroupsList["security_groups_ids"]),
	})
	cdrom := imageFields().without("type", "expose_serial", "require_legacy_bios").with(anID)
	return tfkit.Schema{
		"volumes": outputs("Its volumes, oldest first.", volume).attr,
		"nics":    outputs("Its NICs, oldest first.", nic).attr,
		"cdroms":  outputs("Its CD-ROMs.", cdrom).attr,
		"token":   tfkit.String("The token for its remote console. A list of servers leaves it out."),
	}
}

var consolePart = part{read: func(ctx context.Context, here at, _ cloud.Entity, _ object) (object, error) {
	var console struct{ Token string }
	content, err := here.Document(ctx, here.Path+"/token")
	if err == nil {
		err = json.Unmarshal(content, &console)
	}
	return object{"token": console.Token}, err
}}

var attachmentsPart = part{read: func(_ context.Context, _ at, live cloud.Entity, _ object) (object, error) {
	o := bootAttributes(live).With(object{
		"volumes": lists.Each(live.Children("volumes"), attachedVolumeFields().entity),
		"cdroms":  lists.Each(live.Children("cdroms"), imageFields().entity),
		"nics": lists.Each(live.Children("nics"), func(nic cloud.Entity) object {
			return nicFields().entity(nic).With(object{
				"firewall_rules": lists.Each(nic.Children("firewallrules"), ruleFields().entity), "security_groups_ids": nic.ChildIDs("securitygroups"),
			})
		}),
	})
	if volumes := live.Children("volumes"); len(volumes) > 0 {
		o["boot_image"] = volumes[0].Properties["image"]
	}
	return o, nil
}}

// serverSourceKind shows every property, whichever flavour is asked for.
func serverSourceKind(name string, notOnVolumes ...string) kind {
	hidden := append([]string{
		"image_name", "primary_ip", "primary_nic", "inline_volume_ids", "firewallrule_id", "firewallrule_ids", "allow_replace", "label",
	}, credentialNames...)
	fs := serverFields().without(hidden...)
	fs["boot_cdrom"] = aside(tfkit.String("The id of the CD-ROM image that it boots from."))
	fs["labels"] = aside(outputs("Its labels.", texts(map[string]string{"id": "The same as the key.", "key": "The key.", "value": "The value."})).attr)
	s := byName("server")
	s.says.both = upperCaseBoth
	s.parts = []part{consolePart} // Only for one server: a list must not put every token in the state.
	s.schema = attachments(attachedVolumeFields().without(notOnVolumes...)).With(securityGroupsList)
	return kind{name: name, path: serversPath, depth: serverDepth, fields: fs, search: s, parts: []part{securityGroupsPart, labelsPart, attachmentsPart}}
}

func (f flavour) dataSource() dataSource {
	notOnVolumes := []string{"disk_type"}
	if cloud.HasTemplate(f.serverType) {
		notOnVolumes = append(notOnVolumes, "size", "expose_serial")
	}
	source := serverSourceKind(f.name, notOnVolumes...).dataSource()
	if cloud.HasTemplate(f.serverType) {
		source.Schema = source.Schema.Without("type", "labels", "nic_multi_queue")
	} else if f.serverType == "" {
		source.Schema = source.Schema.Searchable("type", "template_uuid")
	}
	return source
}

func serversSource() dataSource {
	k := serverSourceKind("servers", "type")
	server := k.fields.schema().With(k.search.schema).With(anID.schema()).Without("security_groups_ids")
	return listSource(k, "Lists the servers of a data center.", "servers", server, headlines{
		none: "no servers found for criteria, please check your filter configuration", byID: "an error occurred while fetching servers",
	})
}
