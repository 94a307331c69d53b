// Package provider is the ionoscloud provider: schemas, plan rules and the mapping
// to and from the API's objects. All waiting and retrying happens in package cloud.
//
// Most resources are one [kind]: a path and a table of [fields], from which the
// resource and its data source follow.
package provider

import (
	"context"
	"time"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

type (
	resource   = tfkit.Resource[*Account]
	dataSource = tfkit.DataSource[*Account]
	object     = tfkit.Object
)

// New returns the provider.
func New(environment tfkit.Environment) tfkit.Provider[*Account] {
	unused := tfkit.String("Has no effect: Settle does not manage object storage.").Optional()
	p := tfkit.Provider[*Account]{
		Name: "ionoscloud",
		Doc:  "Manages an IONOS Cloud contract through the Cloud API v6.",
		Schema: tfkit.Schema{
			"token":           tfkit.String("An API token, which wins over the username. Default: `IONOS_TOKEN`.").Optional(),
			"username":        tfkit.String("Default: `IONOS_USERNAME`.").Optional(),
			"password":        tfkit.String("Default: `IONOS_PASSWORD`.").Optional(),
			"endpoint":        tfkit.String("The API's URL. Default: `IONOS_API_URL`, the config file's, or the real one.").Optional(),
			"contract_number": tfkit.String("Which contract to use, for users of several. Default: `IONOS_CONTRACT_NUMBER`.").Optional(),
			"insecure":        tfkit.Bool("Skips the check of the endpoint's certificate. Default: `IONOS_ALLOW_INSECURE`.").Optional(),
			"retries":         tfkit.Int("Has no effect.").Optional().Deprecated("Remove it: the timeouts block bounds retries."),
			"s3_access_key":   unused, "s3_secret_key": unused, "s3_region": unused,
		},
		Configure: func(config object, report tfkit.Report) (*Account, error) {
			return configure(environment, config, report)
		},
		Timeout: time.Hour,
		Resume:  resume,
		Resources: []resource{
			ipFailoverResource(), bootDeviceResource(), defaultGroupResource(),
		},
		DataSources: []dataSource{
			imageSource(), locationSource(), templateSource(), resourceSource(), contractsSource(), ipFailoverSource(),
			serversSource(), gpuKind().dataSource(), gpusSource(), clustersSource(), nodesSource(),
		},
	}
	for _, k := range []kind{
		datacenterKind(), lanKind(), crossConnectKind(), ipBlockKind(), nicKind(), volumeKind(), snapshotKind(),
		firewallKind(), securityGroupKind(), securityGroupRuleKind(), natGatewayKind(), natRuleKind(),
		classicBalancerKind(), networkBalancerKind(), networkRuleKind(), applicationBalancerKind(), applicationRuleKind(), targetGroupKind(),
		clusterKind(), nodePoolKind(), userKind(), groupKind(), shareKind(), s3KeyKind(), backupUnitKind(),
	} {
		p.Resources = append(p.Resources, k.resource())
		if k.search.by != nil {
			p.DataSources = append(p.DataSources, k.dataSource())
		}
	}
	for _, f := range serverFlavours() {
		p.Resources, p.DataSources = append(p.Resources, f.resource()), append(p.DataSources, f.dataSource())
	}
	return p
}

func resume(ctx context.Context, account *Account, pending []string) error {
	for _, note := range pending {
		c, err := account.in(cloud.EndpointOf(note))
		if err == nil {
			err = c.Resume(ctx, note)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
