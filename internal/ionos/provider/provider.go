// Package provider is the ionoscloud provider: its arguments and the list of all that it serves.
// The packages below it declare the resources, by subject. All waiting and retrying happens in the layer below them.
package provider

import (
	"context"
	"slices"
	"time"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/accesskeys"
	"github.com/settle/settle/internal/ionos/provider/autoscaling"
	"github.com/settle/settle/internal/ionos/provider/balancers"
	"github.com/settle/settle/internal/ionos/provider/buckets"
	"github.com/settle/settle/internal/ionos/provider/cdn"
	"github.com/settle/settle/internal/ionos/provider/certificates"
	"github.com/settle/settle/internal/ionos/provider/databases"
	"github.com/settle/settle/internal/ionos/provider/datacenters"
	"github.com/settle/settle/internal/ionos/provider/dns"
	"github.com/settle/settle/internal/ionos/provider/firewalls"
	"github.com/settle/settle/internal/ionos/provider/kafka"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/kubernetes"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/ionos/provider/nfs"
	"github.com/settle/settle/internal/ionos/provider/pipelines"
	"github.com/settle/settle/internal/ionos/provider/registry"
	"github.com/settle/settle/internal/ionos/provider/servers"
	"github.com/settle/settle/internal/ionos/provider/users"
	"github.com/settle/settle/internal/ionos/provider/volumes"
	"github.com/settle/settle/internal/ionos/provider/vpn"
	"github.com/settle/settle/internal/tfkit"
)

// New returns the provider.
func New(environment tfkit.Environment) tfkit.Provider[*access.Account] {
	return tfkit.Provider[*access.Account]{
		Name:   "ionoscloud",
		Doc:    "Manages an IONOS Cloud contract, with all its products.",
		Schema: providerSchema,
		Configure: func(config tfkit.Object, report tfkit.Report) (*access.Account, error) {
			return access.Configure(environment, config, report)
		},
		Timeout: time.Hour,
		Resume:  resume,
		Fetch:   (*access.Account).Fetch,
		Resources: append(slices.Concat(servers.Resources(), productResources()),
			servers.BootDeviceResource(),
			balancers.ClassicResource(), balancers.NetworkResource(), balancers.NetworkRuleResource(),
			balancers.ApplicationResource(), balancers.ApplicationRuleResource(), balancers.TargetGroupResource(),
			datacenters.Resource(),
			firewalls.RuleResource(), firewalls.GroupResource(),
			firewalls.GroupRuleResource(), firewalls.DefaultGroupResource(),
			kubernetes.ClusterResource(), kubernetes.NodePoolResource(),
			networks.LANResource(), networks.NICResource(), networks.IPBlockResource(), networks.IPFailoverResource(),
			networks.CrossConnectResource(), networks.NATGatewayResource(), networks.NATRuleResource(),
			users.Resource(), users.GroupResource(), users.ShareResource(),
			users.S3KeyResource(), users.BackupUnitResource(),
			volumes.Resource(), volumes.SnapshotResource(),
		),
		Ephemerals: []kit.DataSource{kafka.Credentials()},
		DataSources: append(slices.Concat(servers.Sources(), productSources()),
			servers.ListSource(), servers.TemplateSource(), servers.GPUSource(), servers.GPUsSource(),
			balancers.NetworkSource(), balancers.NetworkRuleSource(),
			balancers.ApplicationSource(), balancers.ApplicationRuleSource(), balancers.TargetGroupSource(),
			datacenters.Source(), datacenters.LocationSource(), datacenters.ContractsSource(),
			firewalls.RuleSource(), firewalls.GroupSource(),
			kubernetes.ClusterSource(), kubernetes.ClustersSource(),
			kubernetes.NodePoolSource(), kubernetes.NodesSource(),
			networks.LANSource(), networks.NICSource(), networks.IPBlockSource(), networks.IPFailoverSource(),
			networks.CrossConnectSource(), networks.NATGatewaySource(), networks.NATRuleSource(),
			users.Source(), users.GroupSource(), users.ShareSource(), users.ShareableSource(),
			users.S3KeySource(), users.BackupUnitSource(),
			volumes.Source(), volumes.SnapshotSource(), volumes.ImageSource(),
		),
	}
}

func productResources() []kit.Resource {
	return slices.Concat(
		certificates.Resources(), databases.Resources(), dns.Resources(), kafka.Resources(), nfs.Resources(),
		pipelines.Resources(), registry.Resources(), vpn.Resources(), buckets.Resources(),
		[]kit.Resource{accesskeys.Resource(), autoscaling.Resource(), cdn.Resource()},
	)
}

func productSources() []kit.DataSource {
	return slices.Concat(
		accesskeys.Sources(), autoscaling.Sources(), certificates.Sources(), databases.Sources(), dns.Sources(),
		kafka.Sources(), nfs.Sources(), pipelines.Sources(), registry.Sources(), vpn.Sources(), buckets.Sources(),
		[]kit.DataSource{cdn.Source()},
	)
}

var providerSchema = tfkit.Schema{
	"token":    tfkit.String("An API token, which wins over the username. Default: `IONOS_TOKEN`.").Optional(),
	"username": tfkit.String("Default: `IONOS_USERNAME`.").Optional(),
	"password": tfkit.String("Default: `IONOS_PASSWORD`.").Optional(),
	"endpoint": tfkit.String("The API's URL. Default: `IONOS_API_URL`, the config file's, or the real one.").
		Optional(),
	"contract_number": tfkit.String("Which contract to use, for users of several. Default: `IONOS_CONTRACT_NUMBER`.").
		Optional(),
	"insecure": tfkit.Bool("Skips the check of the endpoint's certificate. Default: `IONOS_ALLOW_INSECURE`.").
		Optional(),
	"retries": tfkit.Int("Has no effect.").Optional().
		Deprecated("Remove it: the timeouts block bounds retries."),
	"s3_access_key": tfkit.String("For object storage. Default: `IONOS_S3_ACCESS_KEY`.").Optional(),
	"s3_secret_key": tfkit.String("For object storage. Default: `IONOS_S3_SECRET_KEY`.").Optional(),
	"s3_region": tfkit.String("Where to look first for a bucket whose region is not known. " +
		"Default: `IONOS_S3_REGION`.").Optional(),
}

func resume(ctx context.Context, account *access.Account, pending []string) error {
	for _, note := range pending {
		if err := resumeOne(ctx, account, note); err != nil {
			return err
		}
	}
	return nil
}

func resumeOne(ctx context.Context, account *access.Account, note string) error {
	if work, isManaged := managed.ParseNote(note); isManaged {
		c, err := account.Service(ctx, work.Service, work.Location)
		if err != nil {
			return err
		}
		return c.Resume(ctx, work)
	}
	c, err := account.In(cloud.EndpointOf(note))
	if err != nil {
		return err
	}
	return c.Resume(ctx, note)
}
