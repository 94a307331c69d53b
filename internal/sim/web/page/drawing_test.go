package page

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/sim/kernel"
)

func outline(path string, areas []*area) (lines []string) {
	for _, a := range areas {
		for _, c := range a.Cards {
			lines = append(lines, fmt.Sprint(path, a.Name, ": ", c.Name, c.Chips))
		}
		lines = append(lines, outline(path+a.Name+"/", a.Areas)...)
	}
	return lines
}

func TestEachObjectIsDrawnWhereItIsAttached(t *testing.T) {
	ref := func(kind string) *kernel.Ref { return &kernel.Ref{Kind: kind, ID: "1"} }
	to := func(kind string) []kernel.Ref { return []kernel.Ref{*ref(kind)} }
	objects := []kernel.Object{
		{Kind: "network", ID: "1", Name: "net"},
		{Kind: "subnet", ID: "1", Name: "a", Addresses: []string{"10.0.1.0/24"}, Parent: ref("network")},
		{Kind: "subnet", ID: "2", Name: "b", Addresses: []string{"10.0.2.0/24"}, Parent: ref("network")},
		{Kind: "server", ID: "1", Name: "web-10", Addresses: []string{"192.0.2.1", "10.0.2.5"}, Links: to("network")},
		{Kind: "server", ID: "2", Name: "web-9", Addresses: []string{"10.0.2.6"}, Links: to("network")},
		{Kind: "primary_ip", ID: "1", Addresses: []string{"192.0.2.1"}, Links: to("server")},
		{Kind: "volume", ID: "1", Name: "data", Links: to("server")},
		{Kind: "volume", ID: "2", Name: "spare"},
		{Kind: "datacenter", ID: "1", Name: "dc"},
		{Kind: "lan", ID: "1", Name: "lan", Parent: ref("datacenter")},
		{Kind: "server", ID: "3", Name: "router", Parent: ref("datacenter")},
		{Kind: "server", ID: "4", Name: "alone", Parent: ref("datacenter")},
		{
			Kind: "nic", ID: "1", Addresses: []string{"10.7.0.1"},
			Parent: &kernel.Ref{Kind: "server", ID: "3"}, Links: to("lan"),
		},
	}
	want := []string{
		"dc: alone[]", "dc/lan: router[10.7.0.1]",
		"net/b: web-9[10.0.2.6]", "net/b: web-10[192.0.2.1 10.0.2.5 volume data]", "In no network: spare[]",
	}
	if diff := cmp.Diff(want, outline("", newSheet("", objects).draw(objects).Areas)); diff != "" {
		t.Error(diff)
	}
}

func TestTones(t *testing.T) {
	for _, c := range []struct{ status, power, want string }{
		{"", "", "plain"}, {"running", "", "good"}, {"completed", "", "good"}, {"available", "RUNNING", "good"},
		{"off", "", "off"}, {"inactive", "SHUTOFF", "off"},
		{"available", "SUSPENDED", "off"}, {"available", "PAUSED", "off"},
		{"starting", "", "busy"}, {"busy", "SHUTOFF", "busy"}, {"failed_updating", "", "bad"},
	} {
		if got := toneOf(kernel.Object{
			Status: c.status, Settings: map[string]string{"vmState": c.power},
		}); got != c.want {
			t.Errorf("%+v is %s", c, got)
		}
	}
}

func TestCounts(t *testing.T) {
	objects := []kernel.Object{{Kind: "primary_ip"}, {Kind: "storage_box"}, {Kind: "storage_box_snapshot"}}
	want := "2 primary IPs · 1 server · 2 storage boxes · 2 storage box snapshots"
	if got := counts(slices.Concat(objects, objects, []kernel.Object{{Kind: "server"}})); got != want {
		t.Errorf("got %s", got)
	}
	products := []kernel.Object{{Kind: "container_registry"}, {Kind: "container_registry"}, {Kind: "pg_cluster"}}
	if got := counts(products); got != "1 PostgreSQL cluster · 2 container registries" {
		t.Errorf("got %s", got)
	}
}
