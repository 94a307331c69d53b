package sim_test

import (
	"testing"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
)

const datacenterID = "0b1f3c1e-6d1c-4c55-9f0e-7a1a2b3c4d5e"

func assumableKinds() map[string][]kernel.Want {
	wants := map[string][]kernel.Want{"ionos": {{Kind: "datacenter", ID: datacenterID}}}
	for i, kind := range []string{
		"ssh_key", "image", "network", "firewall", "placement_group", "zone", "certificate", "server", "load_balancer",
		"volume", "primary_ip", "floating_ip", "storage_box",
	} {
		wants["hetzner"] = append(wants["hetzner"], kernel.Want{Kind: kind, ID: "12" + string(rune('0'+i%10))})
	}
	wants["hetzner"] = append(wants["hetzner"],
		kernel.Want{Kind: "subnet", Within: "122"}, kernel.Want{Kind: "network", Selector: "a=b,c in (d,e),!f"},
		kernel.Want{Kind: "rrset", Within: "125", Name: "www", Traits: map[string]string{"type": "A"}})
	for _, kind := range []string{
		"ipblock", "snapshot", "cross_connect", "backup_unit", "k8s_cluster", "target_group", "group", "lan",
		"security_group", "server", "volume",
	} {
		wants["ionos"] = append(wants["ionos"], kernel.Want{Kind: kind, Name: "mine", Within: datacenterID})
	}
	wants["ionos"] = append(wants["ionos"], kernel.Want{
		Kind: "user", Traits: map[string]string{"email": "a@example.com"},
	})
	return wants
}

func TestEachKindIsAssumedOnceAndStaysMarked(t *testing.T) {
	options := kernel.Options{DataDir: t.TempDir(), Faults: kernel.Faults{Fail: 1}}
	for _, first := range []bool{true, false} {
		clouds, err := sim.New(options)
		if err != nil {
			t.Fatal(err)
		}
		for cloud, wants := range assumableKinds() {
			for _, want := range wants {
				if made, err := clouds.Assume("project", cloud, want); err != nil || made != first {
					t.Errorf("%s %s: made %t, want %t: %v", cloud, want, made, first, err)
				}
			}
		}
		objects := kernel.Objects(clouds.Projects())
		if unmarked := lists.Where(objects, func(o kernel.Object) bool { return !o.Assumed }); len(unmarked) > 0 {
			t.Errorf("not marked as assumed: %v", unmarked)
		}
		if err := clouds.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCatalogueEntriesAreNeverAssumed(t *testing.T) {
	clouds, err := sim.New(kernel.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []kernel.Want{
		{Kind: "image", Name: "ubuntu-42.04"}, {Kind: "image", ID: "161547269"}, {Kind: "image", Selector: "!a"},
		{Kind: "server_type", Name: "cx99"}, {Kind: "location", Name: "xyz1"},
	} {
		if made, _ := clouds.Assume("project", "hetzner", want); made {
			t.Errorf("%s was made up", want)
		}
	}
}
