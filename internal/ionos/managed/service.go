// Package managed holds the operations on IONOS's managed services: databases, DNS, VPN and the rest. Each returns
// once its effect is visible. It knows no Terraform.
//
// These APIs share one shape: an object is {id, metadata, properties}, there is no request queue, and work
// shows only in the object's state. A [Collection] says where one kind of object departs from that.
package managed

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/api"
)

// Service is the API of one product.
type Service struct {
	// Name stands in messages, and ConfigName in the IONOS config file.
	Name, ConfigName string
	// Host is the real API's. In a regional one, * stands for the location.
	Host, BasePath string
	// Locations are those of a regional API. The first is meant where none is given.
	Locations []string
	// Variable is the environment variable that overrides the endpoint, if the official provider has one.
	Variable string
	// TokenOnly services refuse a username and password.
	TokenOnly bool
}

// SharedHost serves the Cloud API and, below their base paths, the oldest services.
const SharedHost = "api.ionos.com"

var (
	europe     = []string{"de/fra", "de/txl", "es/vit", "fr/par", "gb/lhr"}
	worldwide  = slices.Concat(europe, []string{"us/ewr", "us/las", "us/mci"})
	everywhere = slices.Concat(worldwide, []string{"gb/bhx"})
)

// The services.
var (
	Postgres = &Service{Name: "PostgreSQL", ConfigName: "psql", Host: SharedHost, BasePath: "/databases/postgresql"}
	MongoDB  = &Service{Name: "MongoDB", ConfigName: "mongo", Host: SharedHost, BasePath: "/databases/mongodb"}
	Registry = &Service{
		Name: "Container Registry", ConfigName: "containerregistry", Host: SharedHost, BasePath: "/containerregistries",
	}
	Autoscaling = &Service{Name: "Autoscaling", ConfigName: "autoscaling", Host: SharedHost, BasePath: "/autoscaling"}

	DNS        = &Service{Name: "DNS", ConfigName: "dns", Host: "dns.de-fra.ionos.com", TokenOnly: true}
	CDN        = &Service{Name: "CDN", ConfigName: "cdn", Host: "cdn.de-fra.ionos.com"}
	AccessKeys = &Service{
		Name: "Object Storage Management", ConfigName: "objectstoragemanagement", Host: "s3.ionos.com",
		Variable: "IONOS_API_URL_OBJECT_STORAGE_MANAGEMENT",
	}

	PostgresV2 = &Service{
		Name: "PostgreSQL v2", ConfigName: "psqlv2", Host: "postgresql.*.ionos.com", Locations: everywhere,
	}
	MariaDB = &Service{
		Name: "MariaDB", ConfigName: "mariadb", Host: "mariadb.*.ionos.com", Locations: first("de/txl", worldwide),
		Variable: "IONOS_API_URL_MARIADB", TokenOnly: true,
	}
	InMemory = &Service{
		Name: "In-Memory DB", ConfigName: "inmemorydb", Host: "in-memory-db.*.ionos.com", Locations: worldwide,
		Variable: "IONOS_API_URL_INMEMORYDB",
	}
	InMemoryV2 = &Service{
		Name: "In-Memory DB v2", ConfigName: "inmemorydbv2", Host: "in-memory-db.*.ionos.com", BasePath: "/v2",
		Locations: everywhere,
	}
	Kafka = &Service{Name: "Kafka", ConfigName: "kafka", Host: "kafka.*.ionos.com", Locations: everywhere}
	VPN   = &Service{
		Name: "VPN", ConfigName: "vpn", Host: "vpn.*.ionos.com", Locations: everywhere, Variable: "IONOS_API_URL_VPN",
	}
	NFS = &Service{
		Name: "NFS", ConfigName: "nfs", Host: "nfs.*.ionos.com", Locations: worldwide, Variable: "IONOS_API_URL_NFS",
	}
	Certificates = &Service{
		Name: "Certificate Manager", ConfigName: "cert", Host: "certificate-manager.*.ionos.com",
		Locations: []string{"de/fra"}, Variable: "IONOS_API_URL_CERT",
	}
	Logging = &Service{
		Name: "Logging", ConfigName: "logging", Host: "logging.*.ionos.com", Locations: first("de/txl", europe),
		Variable: "IONOS_API_URL_LOGGING", TokenOnly: true,
	}
	Monitoring = &Service{
		Name: "Monitoring", ConfigName: "monitoring", Host: "monitoring.*.ionos.com", Locations: europe,
		Variable: "IONOS_API_URL_MONITORING", TokenOnly: true,
	}
)

// services has the longer base path of a host first.
var services = []*Service{
	Postgres, MongoDB, Registry, Autoscaling, DNS, CDN, AccessKeys, PostgresV2, MariaDB, InMemoryV2, InMemory,
	Kafka, VPN, NFS, Certificates, Logging, Monitoring,
}

func first(location string, among []string) []string {
	return append([]string{location}, slices.DeleteFunc(slices.Clone(among), func(other string) bool {
		return other == location
	})...)
}

// Regional reports whether an object is visible only at its own location's host.
func (s *Service) Regional() bool { return len(s.Locations) > 0 }

// Region returns the location whose host serves another: de/fra for de/fra/2.
func (s *Service) Region(location string) string {
	if s.Regional() {
		location = cmp.Or(strings.TrimSpace(location), s.Locations[0])
	}
	parts := strings.Split(strings.ToLower(strings.TrimSpace(location)), "/")
	return strings.Join(parts[:min(len(parts), 2)], "/")
}

// SameRegion reports whether one host serves both locations.
func (s *Service) SameRegion(a, b string) bool { return s.Region(a) == s.Region(b) }

// HostIn is the real host for a location.
func (s *Service) HostIn(location string) string {
	return strings.Replace(s.Host, "*", notInLabel.ReplaceAllString(s.Region(location), "-"), 1)
}

// notInLabel also keeps a location from naming another domain, which would get the credentials.
var notInLabel = regexp.MustCompile(`[^a-z0-9]`)

// Product says where the real API is for a location.
func (s *Service) Product(location string) api.Product {
	return api.Product{
		Name:            "IONOS " + s.Name + " API",
		ConfigName:      s.ConfigName,
		DefaultEndpoint: "https://" + s.HostIn(location),
		BasePath:        s.BasePath,
	}
}

// At finds the service that a URL of the real cloud belongs to, and the path below its base.
func At(url string) (s *Service, location, path string, found bool) {
	for _, s := range services {
		for _, location := range append([]string{""}, s.Locations...) {
			if rest, found := strings.CutPrefix(url, "https://"+s.HostIn(location)+s.BasePath+"/"); found {
				return s, s.Region(location), "/" + rest, true
			}
		}
	}
	return nil, "", "", false
}
