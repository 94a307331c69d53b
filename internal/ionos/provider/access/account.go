// Package access turns the provider's arguments, the environment and the IONOS config file into clients:
// one login for all of IONOS's APIs, and for each API a client by location. It knows no resource.
package access

import (
	"context"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/tfkit"
)

// Account is one contract, with the clients of each API that the provider uses.
type Account struct {
	cloud       endpoints[cloud.Client]
	Environment tfkit.Environment

	// The clients of managed services are made when they are first needed.
	services converge.Memo[string, *managed.Client]
	settings api.Settings
	insecure bool

	// storage is nil if there are no keys for it.
	storage          *storage.Client
	storageEndpoints []endpoint
}

// In returns the Cloud API's client for a location.
func (a *Account) In(location string) (*cloud.Client, error) {
	if !hasLogin(a.settings) {
		return nil, errNoLogin
	}
	return a.cloud.forLocation(location)
}

// Of returns the Cloud API's client for a resource or data source.
func (a *Account) Of(o tfkit.Object) (*cloud.Client, error) {
	location, _ := o["location"].(string)
	return a.In(location)
}

// Configure reads the provider's arguments, the environment and the config file. It sends no request.
func Configure(environment tfkit.Environment, config tfkit.Object, report tfkit.Report) (*Account, error) {
	settings, file, err := logIn(environment, config, report, cloud.Product.ConfigName)
	if err != nil {
		return nil, err
	}
	a := &Account{Environment: environment, settings: settings, insecure: skipsTLSCheck(environment, config)}
	if a.connectStorage(config); !hasLogin(settings) && a.storage == nil {
		return nil, errNoLogin
	}
	a.cloud, err = connect(environment, report, settings, file, cloud.Product, cloud.New)
	return a, err
}

// Fetch returns the Cloud API's own answer to a GET, from the global endpoint. In place of a path it also takes
// another product's URL on the real cloud, and asks that product wherever it is configured to be.
// With no credentials for the API it sends nothing, and says so by the status 0.
func (a *Account) Fetch(ctx context.Context, path string) (body []byte, status int, err error) {
	switch region, below, stored := storage.At(path); {
	case stored && a.storage != nil:
		return a.storage.Fetch(ctx, region, below)
	case stored, !hasLogin(a.settings):
		return nil, 0, nil
	}
	if service, location, below, found := managed.At(path); found {
		client, err := a.Service(ctx, service, location)
		if err != nil {
			return nil, 0, err
		}
		return client.Fetch(ctx, below)
	}
	client, err := a.In("")
	if err != nil {
		return nil, 0, err
	}
	return client.Fetch(ctx, path)
}
