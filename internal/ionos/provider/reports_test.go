package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/settle/settle/internal/testbed"
)

// Each test here is the right behaviour for a public report against the official
// provider, by its number there. Those on queues and on inline blocks have files of their own.

func TestALANInUseNamesItsUsers_301(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(cluster + declare("lan.lan", inDC) + declare("k8s_node_pool.p",
			pool+"node_count = 1; lans { id = @lan.lan.id }"))
		b.Apply(cluster+declare("k8s_node_pool.p", pool+"node_count = 1")).
			Fails(`after 1m\d+s by NIC "pool-1".* of server "pool-1".*create_before_destroy`).Sends(0, "^DELETE")

		// The real API may not list a node among the servers.
		b.Rewrite = func(request *http.Request, body string) string {
			if strings.HasSuffix(request.URL.Path, "/servers") {
				return `{"items":[]}`
			}
			return body
		}
		b.Apply(cluster+declare("k8s_node_pool.p", pool+"node_count = 1")).
			Fails(`after 1m\d+s by NIC "pool-1".* of a node pool.*create_before_destroy`).Sends(0, "^DELETE")
	})
}

func TestFailoverGroupsOfOneLANAllStay_432(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := network + declare("ipblock.b", `location = "de/fra"; size = 3`) + declare("server.web", small)
		for i := range 3 {
			ips := fmt.Sprintf("lan = @lan.lan.id; ips = [@ipblock.b.ips[%d]]", i)
			config += declare(fmt.Sprint("nic.n", i), onWeb+ips) + declare(fmt.Sprint("nic.standby", i),
				onWeb+ips+fmt.Sprintf("; depends_on = [@ipfailover.f%d]", i)) +
				declare(fmt.Sprint("ipfailover.f", i),
					inDC+fmt.Sprintf("lan_id = @lan.lan.id; nicuuid = @nic.n%d.id; ip = @ipblock.b.ips[%[1]d]", i))
		}
		b.Converge(config)
		if groups := strings.Count(b.Objects("lan")[0].Settings["ipFailover"], "nicUuid"); groups != 3 {
			b.T.Errorf("%d groups are left", groups)
		}
		b.Destroy()
	})
}

func TestABackupUnitThatNeverLooksReady_641(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(declare("backup_unit.b", `name = "b"; email = "b@example.com"; password = "Sample12345"`))
		b.Expect("ionoscloud_backup_unit.b.login", "30000001-b")
	})
}

func TestReorderedListsAreNoChange_903_204_1004(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		const target = `targets { ip = "10.0.0.%d"; port = 80; weight = 1 };`
		config := network + declare("lan.inner", inDC) + declare("server.web",
			small+`nic { lan = @lan.inner.id; ips = ["10.0.0.9", "10.0.0.3", "10.0.0.5"] }`) +
			declare("nic.second", onWeb+"lan = @lan.inner.id") +
			declare("networkloadbalancer.n",
				inDC+`name = "n"; listener_lan = @lan.lan.id; target_lan = @lan.inner.id`) +
			declare("networkloadbalancer_forwardingrule.r", inDC+`
				networkloadbalancer_id = @networkloadbalancer.n.id; name = "r"; algorithm = "RANDOM"; protocol = "TCP";
				listener_ip = "10.0.0.1"; listener_port = 80;`+fmt.Sprintf(target+target+target, 9, 3, 5))
		b.Converge(config)
		const stable = "[ionoscloud_server.web.primary_ip, ionoscloud_server.web.primary_nic, " +
			"ionoscloud_nic.second.pci_slot]"
		first := b.Value(stable)
		for range 5 {
			b.Converge(config).Sends(0, testbed.Writes)
			b.Expect(stable, first)
		}
	})
}

func TestUserDataIsSentAndKept_274_687(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(network + declare("cube_server.c", cube+`volume { disk_type = "DAS"; user_data = "aGVsbG8=" }`))
		if b.Objects("volume")[0].Settings["userData"] == "" {
			b.T.Error("the volume has no user data")
		}
	})
}

func TestChangingAPrivilegeKeepsTheMembers_748(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		const person = `first_name = "a"; last_name = "b"; password = "Sample12345";`
		config := func(privileges string) string {
			return declare("group.g", `name = "g"; user_ids = [@user.a.id];`+privileges) + declare("user.a",
				person+`email = "a@example.com"`) +
				declare("user.b", person+`email = "b@example.com"; group_ids = [@group.g.id]`) + declare("s3_key.k",
				"user_id = @user.b.id")
		}
		b.Converge(config("s3_privilege = true"))
		b.Converge(config("s3_privilege = true; reserve_ip = true")).Sends(1, testbed.Writes)
		b.Expect("length(ionoscloud_group.g.users)", "2")
	})
}

func TestAnAllowListClearedByHandComesBack_735(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := declare("k8s_cluster.k", `name = "k"; api_subnet_allow_list = ["192.0.2.0/24"]`)
		b.Converge(config)
		byHand(b, "PUT", "/k8s/$(k8s_cluster.k.id)", `{"properties":{"name":"k"}}`)
		b.Converge(config).Does("ionoscloud_k8s_cluster.k", "update")
	})
}

func TestTheAutoscalersCountIsKeptWithinNewBounds_523(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := func(least int) string {
			return cluster + declare("k8s_node_pool.p",
				pool+fmt.Sprintf("node_count = 1; auto_scaling { min_node_count = %d; max_node_count = 9 }", least))
		}
		b.Converge(config(1))
		byHand(b, "PUT", "/k8s/$(k8s_cluster.k.id)/nodepools/$(k8s_node_pool.p.id)", `{"properties":{"nodeCount":4}}`)
		b.Settled(config(1))
		for _, step := range [][2]int{{2, 4}, {6, 6}} {
			b.Converge(config(step[0]))
			if nodes := b.Objects("k8s_node_pool")[0].Settings["nodeCount"]; nodes != fmt.Sprint(step[1]) {
				b.T.Errorf("with at least %d nodes there are %s, want %d", step[0], nodes, step[1])
			}
		}
	})
}

func TestAnyAddressIsNotStoredAsOne_926(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(network + declare("server.web",
			small+`nic { lan = @lan.lan.id; firewall { protocol = "TCP"; source_ip = "0.0.0.0/0" } }`))
		if source, set := b.Objects("firewall_rule")[0].Settings["sourceIp"]; set {
			b.T.Errorf("the rule's source is %s", source)
		}
	})
}

func TestAnAddressMovesBetweenNICsInOneApply(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := func(first, second int) string {
			const ips = "lan = @lan.lan.id; ips = [@ipblock.b.ips[%d]]"
			return network + declare("ipblock.b", `location = "de/fra"; size = 3`) + declare("server.web", small) +
				declare("nic.a", onWeb+fmt.Sprintf(ips, first)) + declare("nic.b", onWeb+fmt.Sprintf(ips, second))
		}
		b.Converge(config(0, 1))
		b.Converge(config(1, 2))
		b.Apply(config(2, 2)).Fails(`blocked.*the use of .*\[server web\]`)
	})
}

func TestWhatIsCertainlyWrongFailsThePlan(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		const nic = "nic { lan = @lan.lan.id; firewall { %s } }"
		b.Converge(network + declare("server.web", small+fromImage+disk))
		for body, message := range map[string]string{
			small + fromImage + disk + fmt.Sprintf(nic,
				`protocol = "ANY"; port_range_start = 1; port_range_end = 2`): "TCP or UDP",
			small + fromImage + disk + fmt.Sprintf(nic,
				`protocol = "TCP"; port_range_start = 2`): "port range",
			small + fromImage + disk + `ssh_keys = [""]`:        "must not be empty",
			small + fromImage + disk + `vm_state = "SUSPENDED"`: "Use SHUTOFF",
			small + fromImage + strings.Replace(disk, "5", "4",
				1): "cannot shrink",
			small + fromImage + strings.Replace(disk, "HDD", "SSD",
				1): "disk_type.*allow_replace",
			strings.Replace(small, "1024", "1000",
				1) + fromImage + disk: "multiple of 256",
		} {
			b.Plan(network + declare("server.web", body)).Fails(message)
		}
		b.Plan(network + declare("server.new", small+disk+`image_name = "ubuntu:99"`)).Fails("Unknown image alias")
		b.Plan(network + declare("server.new", small+disk+`image_name = "ubuntu:latest"`)).Fails("image_password")
		b.Plan(declare("datacenter.new", `name = "new"; location = "de/ber"`)).Fails("de/txl")
		b.Plan(network + declare("server.web", small+fromImage+disk+`vm_state = "SHUTOFF"`)).Succeeds().
			Warns("powered off")
		b.Import("ionoscloud_nic.n", "only/two").Fails("datacenter_id/server_id/id")
	})
}
