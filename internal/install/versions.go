package install

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
)

// series is the versions from major.firstMinor.0 to major.lastMinor.lastPatch.
type series struct{ major, firstMinor, lastMinor, lastPatch int }

// pinnable covers the official versions that a configuration may pin. A mirror has to
// hold the very version, and each is the same provider.
var pinnable = map[engine.Provider][]series{
	engine.Hcloud:     {{1, 20, 69, 3}, {1, 70, 70, 1}},
	engine.Ionoscloud: {{6, 0, 3, 6}, {6, 4, 4, 19}, {6, 5, 6, 9}, {6, 7, 7, 34}},
}

func versionsOf(provider engine.Provider, pins []Pin) []string {
	var versions []string
	for _, s := range pinnable[provider] {
		for minor := s.firstMinor; minor <= s.lastMinor; minor++ {
			for patch := range s.lastPatch + 1 {
				versions = append(versions, fmt.Sprintf("%d.%d.%d", s.major, minor, patch))
			}
		}
	}
	for _, pin := range pins {
		if pin.Provider == provider && !slices.Contains(versions, pin.Version) {
			versions = append(versions, pin.Version)
		}
	}
	return versions
}

// Range words the versions under which a provider is installed anyway.
func Range(provider engine.Provider) string {
	versions := versionsOf(provider, nil)
	return versions[0] + " to " + versions[len(versions)-1]
}

// Pin is a further version to stand in for.
type Pin struct {
	Provider engine.Provider
	Version  string
}

var pinForm = regexp.MustCompile(`^(\w+)\s*=\s*v?(\d{1,4}\.\d{1,4}\.\d{1,4})$`)

// ParsePin reads a text such as "hcloud=1.71.0".
func ParsePin(text string) (Pin, error) {
	if match := pinForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); match != nil {
		for _, provider := range engine.Providers {
			if provider.Type == match[1] {
				return Pin{provider, match[2]}, nil
			}
		}
	}
	return Pin{}, fmt.Errorf("pin %q is not valid: give one such as hcloud=1.71.0 or ionoscloud=6.8.0", text)
}
