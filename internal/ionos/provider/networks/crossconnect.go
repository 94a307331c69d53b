package networks

import (
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// CrossConnectResource declares ionoscloud_private_crossconnect.
func CrossConnectResource() kit.Resource {
	return kit.Resource{
		Name:       "private_crossconnect",
		Doc:        "Joins private LANs of several data centers in one location.",
		Schema:     crossConnects.Schema(),
		Read:       crossConnects.Read,
		Create:     crossConnects.Create,
		Update:     crossConnects.Update,
		Delete:     crossConnects.Delete,
		Plan:       crossConnects.Plan,
		PlanRemove: crossConnects.PlanRemove,
		Import:     crossConnects.ImportOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       crossConnects.ListAll,
		Orphans:    crossConnects.Orphans,
	}
}

var crossConnects = kit.Kind{
	Name:   "private_crossconnect",
	Path:   "/pccs",
	Fields: crossConnectFields(),
	Assets: kit.Itself("pcc"),
}

func crossConnectFields() kit.Fields {
	peer := kit.Texts(map[string]string{
		"datacenter_id":   "The LAN's data center.",
		"datacenter_name": "Its name.",
		"location":        "Its location.",
	})
	peer["lan_id"] = kit.Output(tfkit.String("The LAN.")).As("id")
	peer["lan_name"] = kit.Output(tfkit.String("Its name.")).As("name")
	return kit.Fields{
		"name":        kit.NameField,
		"description": kit.Text("What it is for."),
		"peers":       kit.OutputBlocks("The LANs that it joins.", peer),
		"connectable_datacenters": kit.OutputBlocks("The data centers that could join.",
			kit.Texts(map[string]string{"id": "The data center.", "name": "Its name.", "location": "Its location."})),
	}
}

// CrossConnectSource declares the data source ionoscloud_private_crossconnect.
func CrossConnectSource() kit.DataSource {
	return crossConnects.DataSource(kit.ByName("pcc"))
}
