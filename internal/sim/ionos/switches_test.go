package ionos

import (
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

func TestAFixedFlowLogTakesOnlyANewName(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		server := r.make(r.datacenter("dc")+"/servers", `"cores":1,"ram":1024`)
		nic := r.make(server+"/nics", `"lan":1`)
		log := r.make(nic+"/flowlogs", `"name":"a","bucket":"a","action":"ALL","direction":"INGRESS"`)
		r.settle("PATCH", log, `{"bucket":"b"}`)
		r.set(kernel.Conditions{Switches: map[string]bool{fixedFlowLogs: true}})
		r.settle("PATCH", log, `{"name":"b","bucket":"b"}`)
		r.want(422, "PATCH", log, `{"bucket":"c"}`)
		r.want(422, "DELETE", log, "")
		r.settle("DELETE", nic, "")
	})
}

func TestAnUntrackedBackupUnitHasNoRequest(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		r.set(kernel.Conditions{Switches: map[string]bool{untrackedBackups: true}})
		made := r.want(202, "POST", "/backupunits", `{"properties":{"name":"b","password":"Sample12345"}}`)
		r.want(404, "GET", strings.TrimPrefix(made.header.Get("Location"), origin+Prefix), "")
		if name, logged := r.property(made.at(), "name"), r.get("/requests").List("items"); name != "b" ||
			len(logged) > 0 {
			t.Errorf("the unit is called %q, and the log holds %v", name, logged)
		}
	})
}
