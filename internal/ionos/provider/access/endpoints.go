package access

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/tfkit"
)

// endpoints are the clients of one product, keyed by location; "" is the global endpoint.
type endpoints[C any] map[string]*C

// forLocation returns the client for a location's endpoint, or else the global one.
func (e endpoints[C]) forLocation(location string) (*C, error) {
	if c := cmp.Or(e[strings.ToLower(location)], e[""]); c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("the IONOS config file has no endpoint for the location %q and no global one: "+
		"add either, or set the resource's location", location)
}

// connect makes a client for each location. Its first endpoint is used until it fails over, if the file asks for that.
func connect[C any](
	environment tfkit.Environment, report tfkit.Report, settings api.Settings, file profile,
	product api.Product, newClient func(api.Settings) (*C, error),
) (endpoints[C], error) {
	failsOver, err := file.failover.enabled()
	if err != nil {
		return nil, err
	}
	clients, routes := endpoints[C]{}, map[string]*api.Failover{}
	for _, e := range file.endpoints {
		settings.Name, settings.Endpoint = strings.ToLower(tfkit.Clean(e.Location)), tfkit.Clean(e.Name)
		if routes[settings.Name] == nil {
			routes[settings.Name] = &api.Failover{Product: product, Statuses: file.failover.Statuses}
			settings.Transport = routes[settings.Name]
			if clients[settings.Name], err = newClient(settings); err != nil {
				return nil, err
			}
		} else if !failsOver {
			report.Warn("", "An endpoint of the IONOS config file is not used",
				"To fail over to %s, set the failover strategy to roundRobin.", e.Name)
			continue
		}
		network, err := transport(environment, e)
		if err == nil {
			err = routes[settings.Name].Add(settings.Endpoint, network)
		}
		if err != nil {
			return nil, err
		}
	}
	return clients, nil
}
