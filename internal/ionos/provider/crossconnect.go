package provider

import (
	"github.com/settle/settle/internal/tfkit"
)

func crossConnectKind() kind {
	peer := texts(map[string]string{"datacenter_id": "The LAN's data center.", "datacenter_name": "Its name.", "location": "Its location."})
	peer["lan_id"], peer["lan_name"] = output(tfkit.String("The LAN.")).as("id"), output(tfkit.String("Its name.")).as("name")
	return kind{
		name: "private_crossconnect", doc: "Joins private LANs of several data centers in one location.", path: "/pccs", search: byName("pcc"),
		assets: itself("pcc"),
		fields: fields{
			"name":        nameField,
			"description": text("What it is for."),
			"peers":       outputBlocks("The LANs that it joins.", peer),
			"connectable_datacenters": outputBlocks("The data centers that could join.",
				texts(map[string]string{"id": "The data center.", "name": "Its name.", "location": "Its location."})),
		},
	}
}
