package provider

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
	Credentials       struct{ Token, Username, Password string }

	endpoints []endpoint
}

type endpoint struct {
	// Name is the URL.
	Name, Location      string
	SkipTLSVerify       bool   `yaml:"skipTlsVerify"`
	CertificateAuthData string `yaml:"certificateAuthData"`
}

// readProfile returns the current profile, which is empty if there is no file.
func readProfile(getenv func(string) string) (profile, error) {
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
		return profile{}, fmt.Errorf("%s is not YAML with the keys currentProfile, profiles and environments: mend it, or set IONOS_CONFIG_FILE to another", path)
	}
	name := cmp.Or(tfkit.Clean(getenv("IONOS_CURRENT_PROFILE")), tfkit.Clean(file.CurrentProfile))
	if name == "" {
		return profile{}, nil
	}
	at := slices.IndexFunc(file.Profiles, func(p profile) bool { return strings.EqualFold(tfkit.Clean(p.Name), name) })
	if at < 0 {
		return profile{}, fmt.Errorf("%s has no profile named %q: check currentProfile and IONOS_CURRENT_PROFILE", path, name)
	}
	current := file.Profiles[at]
	current.endpoints = file.cloudEndpoints(current.Environment)
	return current, nil
}

func (f configFile) cloudEndpoints(name string) (endpoints []endpoint) {
	for _, environment := range f.Environments {
		for _, product := range environment.Products {
			if !strings.EqualFold(environment.Name, name) || !strings.EqualFold(product.Name, "cloud") {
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
