package datacenters

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// ContractsSource declares the data source ionoscloud_contracts.
func ContractsSource() kit.DataSource {
	return kit.DataSource{
		Name:   "contracts",
		Doc:    "Lists the user's contracts.",
		Schema: tfkit.Schema{"contracts": tfkit.List("The contracts.", tfkit.Nested("", contractFields.Schema()))},
		Read:   listContracts,
	}
}

var contractFields = kit.Texts(map[string]string{
	"owner":      "Who holds it.",
	"status":     "Its status.",
	"reg_domain": "Where it was registered.",
}).With(kit.Fields{
	"contract_number": kit.Output(tfkit.Int("Its number.")),
	"resource_limits": kit.Aside(tfkit.Nested("What it may use, and does.", limitFields().Schema())),
})

func listContracts(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	c, err := account.Of(config)
	if err != nil {
		return nil, err
	}
	all, err := c.Catalogue(ctx, "/contracts")
	return tfkit.Object{"contracts": lists.Each(all, func(e cloud.Entity) tfkit.Object {
		return contractFields.Entity(e).With(tfkit.Object{
			"resource_limits": limitFields().Decode(e.Properties.Nested("resourceLimits"), nil),
		})
	})}, err
}

func limitFields() kit.Fields {
	limits := kit.Fields{}
	for name := range strings.FieldsSeq(`
		cores_per_contract cores_per_server cores_provisioned das_volume_provisioned hdd_limit_per_contract
		hdd_limit_per_volume hdd_volume_provisioned k8s_cluster_limit_total k8s_clusters_provisioned
		nat_gateway_limit_total nat_gateway_provisioned nlb_limit_total nlb_provisioned ram_per_contract
		ram_per_server ram_provisioned reservable_ips reserved_ips_in_use reserved_ips_on_contract
		rules_per_security_group security_groups_per_resource security_groups_per_vdc ssd_limit_per_contract
		ssd_limit_per_volume ssd_volume_provisioned`) {
		limits[name] = kit.Output(tfkit.Int("The contract's figure for " + strings.ReplaceAll(name, "_", " ") + "."))
	}
	return limits
}
