package access

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Storage returns the client of object storage, which has keys of its own.
func (a *Account) Storage() (*storage.Client, error) {
	if a.storage == nil {
		return nil, errNoKeys
	}
	return a.storage, nil
}

// HasOwnStorageEndpoint reports whether the user has said where object storage is, whatever the region.
func (a *Account) HasOwnStorageEndpoint() bool {
	return a.storageVariable() != "" || len(a.storageEndpoints) > 0
}

func (a *Account) storageVariable() string {
	return tfkit.Clean(a.Environment.Getenv("IONOS_API_URL_OBJECT_STORAGE"))
}

// connectStorage leaves the account without object storage if there are no keys.
func (a *Account) connectStorage(config tfkit.Object) {
	file, _ := readProfile(a.Environment.Getenv, "objectstorage") // The login reports what is wrong with it.
	settings := storage.Settings{
		AccessKey: a.Environment.Setting(config, "s3_access_key", "IONOS_S3_ACCESS_KEY"),
		SecretKey: a.Environment.Setting(config, "s3_secret_key", "IONOS_S3_SECRET_KEY"),
		Region:    strings.ToLower(a.Environment.Setting(config, "s3_region", "IONOS_S3_REGION")),
		Version:   a.Environment.Version, Route: a.routeToStorage,
	}
	if settings.AccessKey == "" || settings.SecretKey == "" {
		settings.AccessKey = tfkit.Clean(file.Credentials.S3AccessKey)
		settings.SecretKey = tfkit.Clean(file.Credentials.S3SecretKey)
	}
	if a.storageEndpoints = file.endpoints; settings.AccessKey != "" && settings.SecretKey != "" {
		a.storage = storage.New(settings)
	}
}

func (a *Account) routeToStorage(region string) (string, http.RoundTripper, error) {
	e := a.storageEndpoint(region)
	address := strings.TrimRight(tfkit.Clean(e.Name), "/")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	if !converge.ValidEndpoint(address) {
		return "", nil, fmt.Errorf("the endpoint for the region %q must be a URL such as https://%s, "+
			"with no user and no query", region, storage.Host(storage.ContractRegions[0]))
	}
	e.SkipTLSVerify = e.SkipTLSVerify || a.insecure
	network, err := transport(a.Environment, e)
	return address, network, err
}

// storageEndpoint picks from the product's own variable, the provider's endpoint, the config file, or IONOS.
func (a *Account) storageEndpoint(region string) endpoint {
	isRegional := func(address string) bool { return strings.Contains(strings.ToLower(address), ".ionoscloud.com") }
	// One of IONOS's own hosts serves only its region.
	serves := func(address string) bool {
		return address != "" && (!isRegional(address) || !slices.Contains(storage.Regions, region))
	}
	own, general := a.storageVariable(), a.settings.Endpoint
	switch root, elsewhere := rootOf(general); {
	case serves(own):
		return endpoint{Name: own}
	case isRegional(general) && serves(general):
		return endpoint{Name: general}
	case elsewhere && !isRegional(general):
		return endpoint{Name: root + "/" + storage.Host(region)}
	}
	return cmp.Or(
		lists.First(a.storageEndpoints, func(e endpoint) bool {
			return strings.EqualFold(tfkit.Clean(e.Location), region)
		}),
		lists.First(a.storageEndpoints, func(e endpoint) bool { return e.Location == "" && serves(e.Name) }),
		endpoint{Name: storage.Host(region)},
	)
}
