// Package datacenters declares data centers, and the lookups of locations and contracts.
package datacenters

import (
	"context"

	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares ionoscloud_datacenter.
func Resource() kit.Resource {
	return kit.Resource{
		Name:       "datacenter",
		Doc:        "A virtual data center, which holds servers, volumes and LANs.",
		Schema:     datacenters.Schema(),
		Read:       datacenters.Read,
		Create:     datacenters.Create,
		Update:     datacenters.Update,
		Delete:     datacenters.Delete,
		Plan:       datacenters.PlanWith(kit.CheckLocation),
		PlanRemove: datacenters.PlanRemove,
		Import:     datacenters.ImportOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       datacenters.ListAll,
		Orphans:    datacenters.Orphans,
		Export:     exportDatacenter,
	}
}

var datacenters = kit.Kind{
	Name:   "datacenter",
	Path:   "/datacenters",
	Fields: datacenterFields(),
}

func datacenterFields() kit.Fields {
	return kit.Fields{
		"name":                kit.NameField,
		"location":            kit.LocationField(),
		"description":         kit.Text("What it is for.").CloudChosen(),
		"sec_auth_protection": kit.Flag("Whether changes need two-factor authentication."),
		"version":             kit.Output(tfkit.Int("A number that rises with each change to it or in it.")),
		"features":            kit.Output(tfkit.Set("What its location offers.", kit.AnyText)),
		"ipv6_cidr_block":     kit.Output(tfkit.String("Its IPv6 range, a /56.").Assigned()),
		"cpu_architecture":    cpuArchitecture,
	}
}

var cpuArchitecture = kit.Outputs("The CPU families on offer.", kit.Fields{
	"cpu_family": kit.Output(tfkit.String("The family.")),
	"vendor":     kit.Output(tfkit.String("Its maker.")),
	"max_cores":  kit.Output(tfkit.Int("The most cores of one server.")),
	"max_ram":    kit.Output(tfkit.Int("The most memory of one server, in MB.")),
})

func exportDatacenter(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	here, err := datacenters.Locate(account, draft.Object)
	if err != nil {
		return err
	}
	live, err := here.Find(ctx, here.Ref)
	if live.Properties.String("defaultSecurityGroupId") != "" {
		draft.Unimportable = append(draft.Unimportable, "ionoscloud_datacenter_nsg_selection")
	}
	return err
}

// Source declares the data source ionoscloud_datacenter.
func Source() kit.DataSource {
	s := kit.ByAnyOf("datacenter", "name", "location")
	s.Says.Short = "dc"
	return datacenters.DataSource(s)
}
