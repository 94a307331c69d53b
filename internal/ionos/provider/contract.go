package provider

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func contractsSource() dataSource {
	limits := fields{}
	for name := range strings.FieldsSeq(`cores_per_contract cores_per_server cores_provisioned das_volume_provisioned
		hdd_limit_per_contract hdd_limit_per_volume hdd_volume_provisioned k8s_cluster_limit_total k8s_clusters_provisioned
		nat_gateway_limit_total nat_gateway_provisioned nlb_limit_total nlb_provisioned ram_per_contract ram_per_server ram_provisioned
		reservable_ips reserved_ips_in_use reserved_ips_on_contract rules_per_security_group security_groups_per_resource
		security_groups_per_vdc ssd_limit_per_contract ssd_limit_per_volume ssd_volume_provisioned`) {
		limits[name] = output(tfkit.Int("The contract's figure for " + strings.ReplaceAll(name, "_", " ") + "."))
	}
	contract := texts(map[string]string{"owner": "Who holds it.", "status": "Its status.", "reg_domain": "Where it was registered."}).with(fields{
		"contract_number": output(tfkit.Int("Its number.")),
		"resource_limits": aside(tfkit.Nested("What it may use, and does.", limits.schema())),
	})
	return dataSource{
		Name: "contracts", Doc: "Lists the user's contracts.",
		Schema: tfkit.Schema{"contracts": tfkit.List("The contracts.", tfkit.Nested("", contract.schema()))},
		Read: func(ctx context.Context, account *Account, config object) (object, error) {
			c, err := account.of(config)
			if err != nil {
				return nil, err
			}
			all, err := c.Catalogue(ctx, "/contracts")
			return object{"contracts": lists.Each(all, func(e cloud.Entity) object {
				return contract.entity(e).With(object{"resource_limits": limits.decode(e.Properties.Nested("resourceLimits"), nil)})
			})}, err
		},
	}
}
