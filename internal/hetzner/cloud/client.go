// Package cloud holds the operations on Hetzner's APIs. Each returns once its
// effect is visible, whatever the API did on the way. It knows no Terraform.
package cloud

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"
	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// Settings say how to reach one project. Empty ones take the real API's values.
type Settings struct {
	Token, Endpoint, StorageEndpoint string
	Version                          string
	// LeastPollGap is a floor on the time between two polls for actions.
	LeastPollGap time.Duration
	Transport    http.RoundTripper
}

// Client is one project.
type Client struct {
	SSHKeys           *Collection[schema.SSHKey]
	Servers           *Collection[schema.Server]
	PrimaryIPs        *Collection[schema.PrimaryIP]
	FloatingIPs       *Collection[schema.FloatingIP]
	Networks          *Collection[schema.Network]
	Firewalls         *Collection[schema.Firewall]
	Volumes           *Collection[schema.Volume]
	PlacementGroups   *Collection[schema.PlacementGroup]
	Images            *Collection[schema.Image]
	LoadBalancers     *Collection[schema.LoadBalancer]
	Certificates      *Collection[schema.Certificate]
	Zones             *Collection[schema.Zone]
	StorageBoxes      *Collection[schema.StorageBox]
	ISOs              *Collection[schema.ISO]
	Locations         *Collection[schema.Location]
	Datacenters       *Collection[Datacenter]
	ServerTypes       *Collection[schema.ServerType]
	LoadBalancerTypes *Collection[schema.LoadBalancerType]
	StorageBoxTypes   *Collection[schema.StorageBoxType]

	api            *converge.API
	cloud, storage *hcloud.Client
	poller         *converge.Poller[int64, schema.Action]
	claims         converge.Claims
	keys           converge.Memo[string, int64]
	// unread holds when each action was first missed.
	unread converge.Memo[int64, time.Time]
	// What this run's resources asked for, where another could disagree: the links
	// with aliases, the servers that are to stay off, and the server of each floating IP.
	aliasesDeclared, keptOff converge.Claims
	floated                  sync.Map
	// stranded holds the servers that should run, but lost their last interface in this run.
	stranded converge.Claims
	// stopping holds the servers whose guest is being waited for, which no action shows.
	stopping converge.Claims
	// nested holds the collections that live within another object, by path.
	nested      sync.Map
	anySelector converge.Memo[struct{}, bool]
}

// Datacenter is what the API had until 2026-10-01, and the SDK is dropping.
type Datacenter struct {
	ID                int64
	Name, Description string
	Location          schema.Location
	ServerTypes       struct{ Supported, Available []int64 } `json:"server_types"`
}

// New returns a client. It sends no request.
func New(s Settings) *Client {
	if s.Transport == nil {
		s.Transport = converge.NewTransport()
	}
	c := &Client{}
	c.api = converge.New(c.dialect(), s.Transport)
	sdk := func(endpoint, fallback string) *hcloud.Client {
		if endpoint == "" {
			endpoint = fallback
		}
		return hcloud.NewClient(hcloud.WithEndpoint(endpoint), hcloud.WithToken(s.Token),
			hcloud.WithApplication("settle", s.Version),
			hcloud.WithHTTPClient(&http.Client{Transport: c.api}),
			hcloud.WithRetryOpts(hcloud.RetryOpts{MaxRetries: 0}))
	}
	c.cloud, c.storage = sdk(s.Endpoint, hcloud.Endpoint), sdk(s.StorageEndpoint, hcloud.HetznerEndpoint)
	c.poller = converge.NewPoller(c.api,
		converge.Work[int64, schema.Action]{
			Fetch: c.fetchActions, Ended: ended, PerRequest: actionsPerPoll, LeastGap: s.LeastPollGap,
		})

	c.SSHKeys = newCollection[schema.SSHKey](c, "SSH key", "ssh_key", "/ssh_keys")
	c.Servers = newCollection[schema.Server](c, "server", "server", "/servers")
	c.PrimaryIPs = newCollection[schema.PrimaryIP](c, "primary IP", "primary_ip", "/primary_ips")
	c.FloatingIPs = newCollection[schema.FloatingIP](c, "floating IP", "floating_ip", "/floating_ips")
	c.Networks = newCollection[schema.Network](c, "network", "network", "/networks")
	c.Firewalls = newCollection[schema.Firewall](c, "firewall", "firewall", "/firewalls")
	c.Volumes = newCollection[schema.Volume](c, "volume", "volume", "/volumes")
	c.PlacementGroups = newCollection[schema.PlacementGroup](c, "placement group", "placement_group",
		"/placement_groups")
	c.Images = newCollection[schema.Image](c, "image", "image", "/images")
	c.LoadBalancers = newCollection[schema.LoadBalancer](c, "load balancer", "load_balancer", "/load_balancers")
	c.Certificates = newCollection[schema.Certificate](c, "certificate", "certificate", "/certificates")
	c.Zones = newCollection[schema.Zone](c, "zone", "zone", "/zones")
	c.StorageBoxes = newCollection[schema.StorageBox](c, "Storage Box", "storage_box", "/storage_boxes")
	c.ISOs = newCollection[schema.ISO](c, "ISO", "iso", "/isos")
	c.Locations = newCollection[schema.Location](c, "location", "location", "/locations")
	c.Datacenters = newCollection[Datacenter](c, "datacenter", "datacenter", "/datacenters")
	c.ServerTypes = newCollection[schema.ServerType](c, "server type", "server_type", "/server_types")
	c.LoadBalancerTypes = newCollection[schema.LoadBalancerType](c, "load balancer type", "load_balancer_type",
		"/load_balancer_types")
	c.StorageBoxTypes = newCollection[schema.StorageBoxType](c, "Storage Box type", "storage_box_type",
		"/storage_box_types")
	c.SSHKeys.actionless, c.PlacementGroups.actionless = true, true
	c.Servers.goneAtOnce, c.Zones.goneAtOnce = true, true
	return c
}

// Now is the time at the API.
func (c *Client) Now() time.Time { return c.api.ServerTime(time.Now()) }

// answer is the body of a success, by top-level key.
type answer map[string]json.RawMessage

// call sends one request to whichever of the two APIs serves the path.
func (c *Client) call(ctx context.Context, method, path string, body any) (answer, error) {
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(encoded)
	}
	sdk := c.sdkFor(path)
	request, err := sdk.NewRequest(ctx, method, path, content)
	if err != nil {
		return nil, err
	}
	var raw bytes.Buffer
	if _, err := sdk.Do(request, &raw); err != nil {
		return nil, explain(request, err)
	}
	var got answer
	if raw.Len() > 0 && json.Unmarshal(raw.Bytes(), &got) != nil {
		return nil,
			fmt.Errorf("the answer to %s %s is not the API's JSON: check the provider's endpoint", method,
				request.URL.Path)
	}
	return got, nil
}

// part decodes one key of an answer. A key that is absent or null gives the zero value.
func part[T any](got answer, key string) (T, error) {
	var value T
	if raw, found := got[key]; found {
		if err := json.Unmarshal(raw, &value); err != nil {
			return value, fmt.Errorf("reading %q in the API's answer: %w", key, err)
		}
	}
	return value, nil
}
