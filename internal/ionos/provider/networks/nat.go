package networks

import (
	"context"

	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// NATGatewayResource declares ionoscloud_natgateway.
func NATGatewayResource() kit.Resource {
	return kit.Resource{
		Name:       "natgateway",
		Doc:        "Lets private LANs reach the internet.",
		Schema:     natGateways.Schema(),
		Read:       natGateways.Read,
		Create:     natGateways.Create,
		Update:     natGateways.Update,
		Delete:     natGateways.Delete,
		Plan:       natGateways.Plan,
		PlanRemove: natGateways.PlanRemove,
		Import:     natGateways.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$id"),
		List:       natGateways.ListAll,
		Orphans:    natGateways.Orphans,
		Export:     exportNATGateway,
	}
}

var natGateways = kit.Kind{
	Name:   "natgateway",
	Path:   kit.DatacenterPath + "/natgateways",
	Fields: natGatewayFields(),
}

func natGatewayFields() kit.Fields {
	return kit.Fields{
		"name":       kit.NameField,
		"public_ips": kit.Prop(tfkit.Set("Reserved addresses of its location.", kit.AnyAddress).Required()),
		"lans": kit.Blocks("A LAN that it serves.", kit.Fields{
			"id": kit.LANNumber("The LAN's id."),
			"gateway_ips": kit.Prop(tfkit.List("Its addresses in the LAN.", kit.AnyAddress).OptionalComputed().
				Unordered()).OrNull(),
		}).Items(1, 0).Keyed("id"),
	}
}

func exportNATGateway(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	served := draft.Objects("lans")
	for i, lan := range served {
		ips, err := kit.UnlessPicked(ctx, account, draft.Object, lan.String("id"), lan.Strings("gateway_ips"))
		if err != nil {
			return err
		}
		served[i] = lan.With(tfkit.Object{"gateway_ips": ips})
	}
	draft.Write("lans", served)
	return nil
}

// NATGatewaySource declares the data source ionoscloud_natgateway.
func NATGatewaySource() kit.DataSource {
	s := kit.ByName("nat gateway")
	s.Schema = tfkit.Schema{"public_ips": tfkit.List("Its public addresses.", kit.AnyText)}
	return natGateways.DataSource(s)
}
