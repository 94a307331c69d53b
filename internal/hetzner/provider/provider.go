// Package provider is the hcloud provider: its configuration and the list of all that it serves.
// The packages below it declare the resources, by subject. All waiting and retrying happens in package cloud.
package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/addresses"
	"github.com/settle/settle/internal/hetzner/provider/balancers"
	"github.com/settle/settle/internal/hetzner/provider/certificates"
	"github.com/settle/settle/internal/hetzner/provider/dns"
	"github.com/settle/settle/internal/hetzner/provider/firewalls"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/hetzner/provider/locations"
	"github.com/settle/settle/internal/hetzner/provider/networks"
	"github.com/settle/settle/internal/hetzner/provider/servers"
	"github.com/settle/settle/internal/hetzner/provider/storageboxes"
	"github.com/settle/settle/internal/hetzner/provider/volumes"
	"github.com/settle/settle/internal/tfkit"
)

// New returns the provider.
func New(environment tfkit.Environment) tfkit.Provider[*cloud.Client] {
	return tfkit.Provider[*cloud.Client]{
		Name:   "hcloud",
		Doc:    "Manages a Hetzner Cloud project.",
		Schema: providerSchema,
		Configure: func(config tfkit.Object, _ tfkit.Report) (*cloud.Client, error) {
			return configure(environment, config)
		},
		Timeout: 20 * time.Minute,
		Resume:  func(ctx context.Context, c *cloud.Client, pending []string) error { return c.Resume(ctx, pending) },
		Fetch:   (*cloud.Client).Fetch,
		Resources: []kit.Resource{
			addresses.PrimaryIPResource(), addresses.FloatingIPResource(),
			addresses.AssignmentResource(), addresses.RDNSResource(),
			balancers.Resource(), balancers.ServiceResource(), balancers.TargetResource(),
			certificates.UploadedResource(), certificates.OlderResource(), certificates.ManagedResource(),
			dns.ZoneResource(), dns.RRSetResource(), dns.RecordResource(),
			firewalls.Resource(), firewalls.AttachmentResource(),
			networks.Resource(), networks.SubnetResource(), networks.RouteResource(),
			networks.ServerPlaceResource(), networks.BalancerPlaceResource(),
			servers.Resource(), servers.SSHKeyResource(), servers.PlacementGroupResource(), servers.SnapshotResource(),
			storageboxes.Resource(), storageboxes.SubaccountResource(), storageboxes.SnapshotResource(),
			volumes.Resource(), volumes.AttachmentResource(),
		},
		DataSources: slices.Concat(
			addresses.PrimaryIPSources(), addresses.FloatingIPSources(),
			balancers.Sources(), balancers.TypeSources(),
			certificates.Sources(),
			dns.ZoneSources(), dns.RRSetSources(),
			firewalls.Sources(),
			locations.Sources(), locations.DatacenterSources(),
			networks.Sources(), networks.MemberSources(),
			servers.Sources(), servers.SSHKeySources(), servers.PlacementGroupSources(),
			servers.ImageSources(), servers.TypeSources(),
			storageboxes.Sources(),
			volumes.Sources(),
		),
		Actions:   servers.Actions(),
		Functions: functions(),
	}
}

var providerSchema = tfkit.Schema{
	"token":    tfkit.String("The project's API token. Default: `HCLOUD_TOKEN`.").Optional().Sensitive(),
	"endpoint": tfkit.String("The Cloud API's URL. Default: `HCLOUD_ENDPOINT`, or the real one.").Optional(),
	"endpoint_hetzner": tfkit.String("The Storage Box API's URL. Default: `HETZNER_ENDPOINT`, or the real one.").
		Optional(),
	"poll_interval": tfkit.String("The least time between two polls for actions, such as `2s`.").
		Optional().Check(tfkit.OrEmpty(tfkit.IsDuration)),
	"poll_function": tfkit.String("Has no effect: polls follow how long actions have taken so far.").
		Optional().Check(tfkit.OrEmpty(tfkit.OneOf("constant", "exponential"))),
}

func configure(environment tfkit.Environment, config tfkit.Object) (*cloud.Client, error) {
	const tokenLength = 64
	settings := cloud.Settings{
		Token:           environment.Setting(config, "token", "HCLOUD_TOKEN"),
		Endpoint:        environment.Setting(config, "endpoint", "HCLOUD_ENDPOINT"),
		StorageEndpoint: environment.Setting(config, "endpoint_hetzner", "HETZNER_ENDPOINT"),
		Version:         environment.Version,
		Transport:       environment.Transport,
	}
	// Checked by the schema; unset is 0.
	settings.LeastPollGap, _ = time.ParseDuration(tfkit.Clean(config.String("poll_interval")))
	switch length := len(settings.Token); {
	case length == 0:
		return nil,
			fmt.Errorf("%w: no API token: set the provider's token or HCLOUD_TOKEN. "+
				"To try a configuration with no account, use settle check", tfkit.ErrNoCredentials)
	case length != tokenLength && settings.Endpoint == "":
		return nil,
			fmt.Errorf("the token is invalid: it must be exactly %d characters long, not %d", tokenLength, length)
	}
	for _, endpoint := range []string{settings.Endpoint, settings.StorageEndpoint} {
		if endpoint != "" && !converge.ValidEndpoint(endpoint) {
			return nil,
				errors.New("an endpoint is not an http or https URL with no user and no query: check endpoint, " +
					"endpoint_hetzner, HCLOUD_ENDPOINT and HETZNER_ENDPOINT")
		}
	}
	return cloud.New(settings), nil
}
