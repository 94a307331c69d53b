package products_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/products"
	"github.com/settle/settle/internal/sim/kernel"
)

const givenID = "0b1f3c1e-6d1c-4c55-9f0e-7a1a2b3c4d5e"

func (r *rig) assume(want kernel.Want) bool {
	r.Helper()
	made, err := r.sim.Assume(kernel.ProjectID("test"), "ionos", want)
	if err != nil {
		r.Fatalf("%s: %v", want, err)
	}
	return made
}

func TestEveryKindCanBeAssumedOnce(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		own := len(r.objects())
		for _, kind := range products.Kinds() { // Parents come first, and all have the one id.
			want := kernel.Want{Kind: kind, ID: givenID, Within: givenID}
			if !r.assume(want) || r.assume(want) {
				t.Errorf("a %s was not made just once", kind)
			}
		}
		for _, o := range r.objects()[own:] {
			if !o.Assumed || !slices.Contains([]string{"available", "running"}, o.Status) {
				t.Errorf("%s is %s, assumed: %t", o.Kind, o.Status, o.Assumed)
			}
		}
		for _, collection := range []string{pg, pgV2, memoryV2, dns + "/zones", "/mariadb.de-txl.ionos.com/clusters"} {
			r.get(collection + "/" + givenID)
		}
	})
}

func TestOnlyWhatTheUserCouldHaveIsAssumed(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		cluster := idOf(r.usual(pg))
		r.usual(dns + "/zones")
		for _, want := range []kernel.Want{
			{Kind: "pg_user", Name: "absent", Within: cluster},
			{Kind: "pg_cluster_v2", Name: "Ledger"},
			{Kind: "dns_zone", Name: "orch", Traits: map[string]string{"partial_match": "true"}},
			{Kind: "dns_zone", Name: "other.example", Traits: map[string]string{"covers": "www.orchard.example"}},
			{Kind: "mongo_template", Name: "Huge"},
			{Kind: "ipblock", Name: "reserved", Traits: map[string]string{"ip": r.words.Replace("$IP")}},
		} {
			if r.assume(want) {
				t.Errorf("the %s was assumed", want)
			}
		}
		restore := wrap(bodies[pg] + `,"fromBackup":{"backupId":"` + givenID + `"}`)
		r.want(422, "POST", pg, restore)
		if !r.assume(kernel.Want{Kind: "pg_backup", ID: givenID}) {
			t.Error("the backup is not listed as assumed")
		}
		r.write("POST", pg, restore)
		assumed := lists.Where(r.objects(), func(o kernel.Object) bool { return o.Assumed })
		if len(assumed) != 1 || !strings.HasSuffix(assumed[0].Kind, "backup") {
			t.Errorf("these are assumed: %v", assumed)
		}
	})
}
