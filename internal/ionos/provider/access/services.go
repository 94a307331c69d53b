package access

import (
	"context"
	"net/url"
	"strings"

	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Service returns the client of a managed service for a location, which may be "".
func (a *Account) Service(ctx context.Context, service *managed.Service, location string) (*managed.Client, error) {
	if !hasLogin(a.settings) {
		return nil, errNoLogin
	}
	location = strings.ToLower(tfkit.Clean(location))
	routes := a.routesTo(service, location)
	// Locations with one endpoint share its client, and so its locks and its rate limit.
	key := service.ConfigName + " " + routes.endpoints[0].Name
	return a.services.Get(ctx, key, func(context.Context) (*managed.Client, error) {
		newClient := func(settings api.Settings) (*managed.Client, error) {
			return managed.New(service, location, settings)
		}
		clients, err := connect(a.Environment, tfkit.Silent(), a.settings, routes, service.Product(location), newClient)
		return clients[""], err
	})
}

// routesTo picks a service's endpoints: from its own variable, the provider's endpoint, the config file, or IONOS.
func (a *Account) routesTo(service *managed.Service, location string) profile {
	only := func(url string) profile {
		return profile{endpoints: []endpoint{{Name: url, SkipTLSVerify: a.insecure}}}
	}
	own := tfkit.Clean(a.Environment.Getenv(service.Variable))
	root, elsewhere := rootOf(a.settings.Endpoint)
	switch {
	case own != "" && (location == "" || !service.Regional()):
		return only(own)
	case elsewhere && service.Host == managed.SharedHost:
		return only(root)
	case elsewhere:
		return only(root + "/" + service.HostIn(location))
	}
	file, _ := readProfile(a.Environment.Getenv, service.ConfigName) // Configure has reported what is wrong with it.
	for _, wanted := range []string{location, service.Region(location), ""} {
		there := lists.Where(file.endpoints, func(e endpoint) bool {
			return strings.EqualFold(tfkit.Clean(e.Location), wanted)
		})
		for i := range there {
			there[i].Location, there[i].SkipTLSVerify = "", there[i].SkipTLSVerify || a.insecure
		}
		if len(there) > 0 {
			return profile{endpoints: there, failover: file.failover}
		}
	}
	return only("https://" + service.HostIn(location))
}

// rootOf returns what stands for all of IONOS's hosts, if the provider's endpoint is not one of them.
func rootOf(general string) (root string, elsewhere bool) {
	if general == "" {
		return "", false
	}
	if !strings.Contains(general, "://") {
		general = "https://" + general
	}
	parsed, err := url.Parse(general)
	if err == nil && strings.HasSuffix(strings.ToLower(parsed.Hostname()), ".ionos.com") {
		return "", false
	}
	return strings.TrimSuffix(strings.TrimRight(general, "/"), cloud.Product.BasePath), true
}
