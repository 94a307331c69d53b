package check

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/sim/kernel"
)

// cloud has a server, and a firewall that names the id and the address that the server got.
func cloud(id, address, status, label string, more ...kernel.Object) []traits {
	return traitsOf([]kernel.Project{{Clouds: map[string]kernel.View{"c": {Objects: append(
		more,
		kernel.Object{
			Kind:      "server",
			ID:        id,
			Name:      "web",
			Status:    status,
			Addresses: []string{address},
			Labels:    map[string]string{"pet": label},
		},
		kernel.Object{
			Kind:     "firewall",
			ID:       "1",
			Name:     "for-" + id,
			Settings: map[string]string{"rules": "in " + address + "/32"},
			Links:    []kernel.Ref{{Kind: "server", ID: id}},
		},
	)}}}})
}

func TestCloudsAreComparedByWhatTheConfigurationChose(t *testing.T) {
	clean, twin := cloud("400001", "192.0.2.1", "running", "cat"), kernel.Object{Kind: "volume", ID: "9", Name: "data"}
	byChance := varying(clean, cloud("400009", "192.0.2.9", "running", "dog"))
	for name, c := range map[string]struct {
		got, clean []traits
		ignored    []string
		want       string
	}{
		"other ids and addresses": {cloud("400002", "192.0.2.2", "running", "cat"), clean, nil, "[]"},
		"left off": {
			cloud("400001", "192.0.2.1", "off", "cat"), clean, byChance,
			`[server "web": status is "off", but "running" in a run without faults]`,
		},
		"another label": {
			cloud("400001", "192.0.2.1", "running", "eel"), clean, nil,
			`[server "web": labels.pet is "eel", but "cat" in a run without faults]`,
		},
		"a random label": {cloud("400001", "192.0.2.1", "running", "eel"), clean, byChance, "[]"},
		"a duplicate": {
			cloud("400001", "192.0.2.1", "running", "cat", twin, twin),
			cloud("400001", "192.0.2.1", "running", "cat", twin), nil,
			`[volume "data": is in the cloud, but not in that of a run without faults]`,
		},
		"a gap": {
			clean, cloud("400001", "192.0.2.1", "running", "cat", twin), nil,
			`[volume "data": is missing from the cloud: a run without faults has it]`,
		},
	} {
		if diff := cmp.Diff(c.want, fmt.Sprint(compareClouds(c.got, c.clean, c.ignored))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
