package provider_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// Each test here is something that works with the official provider.

func lookup(address, body string) string {
	return strings.Replace(declare(address, body), "resource", "data", 1)
}

func TestASuspendedGPUServerMayReadAsPaused(t *testing.T) {
	gpu := func(state string) string {
		return declare("datacenter.dc", `name = "dc"; location = "de/fra/2"`) + declare("gpu_server.g", inDC+fromImage+
			`name = "g"; template_uuid = "6913ed82-a143-4c15-89ac-08fb375a97c5";`+
			`volume { name = "boot" }; vm_state = "`+state+`"`)
	}
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(gpu("SUSPENDED")).Sends(1, "POST .*/suspend")
		b.Expect("ionoscloud_gpu_server.g.vm_state", "SUSPENDED")
		b.Settled(gpu("PAUSED"))
		b.Plan(gpu("SHUTOFF")).Fails("Use SUSPENDED")
		b.Converge(gpu("RUNNING")).Sends(1, "POST .*/resume")
	})
}

func TestOnlyTheLookupOfOneServerHasItsToken(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := datacenter + declare("server.web", small)
		b.Converge(config)
		b.Apply(config+lookup("servers.all", inDC)+lookup("server.one", inDC+`name = "web"`)).Succeeds().
			Sends(1, "/token$")
		b.Expect("data.ionoscloud_servers.all.servers[0].token", "")
		b.Expect(`data.ionoscloud_server.one.token != ""`, "true")
	})
}

func TestPartOfASnapshotsNameFindsIt(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		const ofWeb = inDC + "volume_id = @server.web.boot_volume;"
		config := datacenter + declare("server.web", small+fromImage+disk) +
			declare("snapshot.long", ofWeb+`name = "Golden Master"`)
		b.Converge(config)
		config += declare("snapshot.short", ofWeb+`name = "golden"`)
		b.Converge(config)
		b.Converge(config + declare("server.part", small+disk+`image_name = "master"`) +
			declare("server.whole", small+disk+`image_name = "golden"`))
		b.Expect("ionoscloud_server.part.boot_image", b.Value("ionoscloud_snapshot.long.id"))
		b.Expect("ionoscloud_server.whole.boot_image", b.Value("ionoscloud_snapshot.short.id"))
	})
}

func TestAUsersOnlyKeyNeedsNoID(t *testing.T) {
	const ofUser = "user_id = @user.u.id"
	onBothAPIs(t, func(b *testbed.Bed) {
		config := declare("group.team", `name = "team"; s3_privilege = true`) +
			declare("user.u", person+"group_ids = [@group.team.id]")
		b.Converge(config)
		b.Plan(config + lookup("s3_key.k", ofUser)).Fails("no storage key found .* user_id")
		config += declare("s3_key.a", ofUser)
		b.Converge(config)
		b.Converge(config + lookup("s3_key.k", ofUser))
		b.Expect("data.ionoscloud_s3_key.k.secret_key", b.Value("ionoscloud_s3_key.a.secret_key"))
		b.Converge(config + declare("s3_key.b", ofUser))
		b.Plan(config + lookup("s3_key.k", ofUser)).Fails("more than one storage key")
	})
}

func TestAUserLookupWithNoArgumentFindsTheProvidersUser(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := declare("user.u", person) + declare("user.other", strings.Replace(person, "a@", "b@", 1))
		b.Converge(config)
		b.Plan(config + lookup("user.me", "")).Fails("either the user id or email")
		b.Env = map[string]string{"IONOS_USERNAME": "a@example.com"}
		b.Converge(config + lookup("user.me", ""))
		b.Expect("data.ionoscloud_user.me.id", b.Value("ionoscloud_user.u.id"))
	})
}

func TestAFlowLogTakesOnlyANewNameInPlace(t *testing.T) {
	const log = `flowlog { name = "log"; bucket = "logs"; action = "ALL"; direction = "INGRESS" }`
	const balancer = inDC + `name = "lb"; listener_lan = @lan.lan.id; target_lan = @lan.private.id;`
	config := func(log string) string {
		return network + declare("lan.private", inDC) + declare("server.web", small) +
			declare("nic.n", onWeb+"lan = @lan.lan.id;"+log) +
			declare("networkloadbalancer.n", balancer+log) + declare("application_loadbalancer.a", balancer+log)
	}
	onBothAPIs(t, func(start *testbed.Bed) {
		start.Converge(config(log))
		for changed, action := range map[string]string{
			strings.Replace(log, `"log"`, `"new"`, 1): "update", strings.Replace(log, "logs", "other", 1): "replace",
			strings.Replace(log, "ALL", "REJECTED", 1): "replace", "": "replace",
		} {
			start.Fork(start.Sim.Options()).Converge(config(changed)).Does("ionoscloud_nic.n", action).
				Does("ionoscloud_networkloadbalancer.n", action).Does("ionoscloud_application_loadbalancer.a", "update")
		}
	})
}

func TestRemovingAutoScalingSendsAnEmptyObject(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(cluster + declare("k8s_node_pool.p",
			pool+"node_count = 2; auto_scaling { min_node_count = 1; max_node_count = 3 }"))
		var sent struct {
			Properties struct{ AutoScaling json.RawMessage }
		}
		b.Before = func(request *http.Request) {
			if request.Method == http.MethodPut {
				body, _ := request.GetBody() // It is in memory.
				content, _ := io.ReadAll(body)
				_ = json.Unmarshal(content, &sent) // The comparison below fails then.
			}
		}
		b.Converge(cluster+declare("k8s_node_pool.p", pool+"node_count = 2")).
			Does("ionoscloud_k8s_node_pool.p", "update")
		if got := string(sent.Properties.AutoScaling); got != "{}" {
			t.Errorf("autoScaling was sent as %q", got)
		}
	})
}

func TestPlanRulesDoNotStandInTheWayOfADestroy(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		b.Converge(network + declare("server.web", small+fromImage+disk))
		wrong := network + declare("server.web",
			small+fromImage+strings.NewReplacer("5", "4", "HDD", "SSD").Replace(disk)) +
			declare("datacenter.new", `name = "new"; location = "de/ber"`)
		b.Plan(wrong).Fails("immutable").Fails("Unknown location")
		b.EngineArgs = []string{"destroy"}
		b.Plan(wrong).Succeeds()
		b.Destroy()
	})
}
