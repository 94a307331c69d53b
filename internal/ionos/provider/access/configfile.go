package access

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/settle/settle/internal/tfkit"
)

// configFile is the file that IONOS's own tools share.
type configFile struct {
	CurrentProfile string `yaml:"currentProfile"`
	Profiles       []profile
	Failover       failoverSettings
	Environments   []struct {
		Name                string
		CertificateAuthData string `yaml:"certificateAuthData"`
		Products            []struct {
			Name      string
			Endpoints []endpoint
		}
	}
}

type profile struct {
	Name, Environment string
	Credentials       struct {
		Token, Username, Password string
		S3AccessKey               string `yaml:"s3AccessKey"`
		S3SecretKey               string `yaml:"s3SecretKey"`
	}

	endpoints []endpoint
	failover  failoverSettings
}

// failoverSettings leave out the limits on methods and tries: the runtime knows what is safe to send again.
type failoverSettings struct {
	Strategy string
	Statuses []int `yaml:"failoverOnStatusCodes"`
}

func (f failoverSettings) enabled() (bool, error) {
	switch strings.ToLower(tfkit.Clean(f.Strategy)) {
	case "roundrobin":
		return true, nil
	case "", "none":
		return false, nil
	}
	return false, fmt.Errorf("the IONOS config file has the failover strategy %q: use roundRobin or none", f.Strategy)
}

type endpoint struct {
	// Name is the URL.
	Name, Location      string
	SkipTLSVerify       bool   `yaml:"skipTlsVerify"`
	CertificateAuthData string `yaml:"certificateAuthData"`
}

// readProfile returns the current profile, which is empty if there is no file. If the file lacks
// the profile, the error comes with the endpoints that the file gives when none is current.
func readProfile(getenv func(string) string, product string) (profile, error) {
	path, home := tfkit.Clean(getenv("IONOS_CONFIG_FILE")), cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	if path == "" && home != "" {
		path = filepath.Join(home, ".ionos", "config")
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return profile{}, nil
	} else if err != nil {
		return profile{}, fmt.Errorf("reading the IONOS config file: %w", err)
	}
	var file configFile
	if yaml.Unmarshal(content, &file) != nil { // The parser's message may quote a secret.
		return profile{}, fmt.Errorf("%s is not YAML with the keys currentProfile, profiles and environments: "+
			"mend it, or set IONOS_CONFIG_FILE to another", path)
	}
	name := cmp.Or(tfkit.Clean(getenv("IONOS_CURRENT_PROFILE")), tfkit.Clean(file.CurrentProfile))
	current := profile{failover: file.Failover, endpoints: file.endpointsOf(product, "")}
	if name == "" {
		return current, nil
	}
	at := slices.IndexFunc(file.Profiles, func(p profile) bool { return strings.EqualFold(tfkit.Clean(p.Name), name) })
	if at < 0 {
		return current, fmt.Errorf("%s has no profile named %q: check currentProfile and IONOS_CURRENT_PROFILE",
			path, name)
	}
	current.Credentials = file.Profiles[at].Credentials
	current.endpoints = file.endpointsOf(product, file.Profiles[at].Environment)
	return current, nil
}

// endpointsOf returns a product's endpoints in the named environment or, with no name, in the first that has any.
func (f configFile) endpointsOf(productName, name string) (endpoints []endpoint) {
	for _, environment := range f.Environments {
		if len(endpoints) > 0 || name != "" && !strings.EqualFold(environment.Name, name) {
			continue
		}
		for _, product := range environment.Products {
			if !strings.EqualFold(product.Name, productName) {
				continue
			}
			for _, e := range product.Endpoints {
				e.CertificateAuthData = cmp.Or(e.CertificateAuthData, environment.CertificateAuthData)
				endpoints = append(endpoints, e)
			}
		}
	}
	return endpoints
}
