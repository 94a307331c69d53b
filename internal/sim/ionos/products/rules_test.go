package products_test

import (
	"testing"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

func TestReplicasGoWithTheirGroupUnlessTheSwitchIsOn(t *testing.T) {
	for _, stay := range []bool{false, true} {
		withRig(t, kernel.Options{}, func(r *rig) {
			switches := map[string]bool{"ionos-replicas-stay": stay}
			if err := r.sim.SetConditions(kernel.Conditions{Switches: switches}); err != nil {
				t.Fatal(err)
			}
			group := r.make(scalings, r.varied(scalings, `"minReplicaCount":0`, `"minReplicaCount":2`))
			copied, _ := r.twinOf(r.source())
			if err := copied.sim.SetConditions(kernel.Conditions{Switches: switches}); err != nil {
				t.Fatal(err)
			}
			for _, r := range []*rig{r, copied} {
				isGroup := func(o kernel.Object) bool { return o.Kind == "autoscaling_group" }
				if links := lists.First(r.objects(), isGroup).Links; len(links) != 2 {
					t.Errorf("the group has the servers %v", links)
				}
				r.write("DELETE", group, "")
				wait()
				if left := r.objects(); len(left) > 3 != stay {
					t.Errorf("with the switch %t, these are left: %v", stay, left)
				}
			}
		})
	}
}

func TestAFilterTakesSeveralAddressesWhole(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		const records = dns + "/reverserecords"
		r.make(records, `"name":"a.example","ip":"$IP"`)
		r.make(records, `"name":"b.example","ip":"$IP2"`)
		for query, want := range map[string]int{"$IP": 1, "$IP&filter.recordIp=$IP2": 2, "198.": 0} {
			if got := r.get(records + "?filter.recordIp=" + r.words.Replace(query)).List("items"); len(got) != want {
				t.Errorf("%s finds %d records", query, len(got))
			}
		}
	})
}
