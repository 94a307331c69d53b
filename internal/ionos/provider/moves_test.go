package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/testbed"
)

func block(label string) string { return declare("ipblock."+label, `location = "de/fra"; size = 2`) }

// nicForms are the two ways to declare a NIC, each with the expression for it.
var nicForms = map[string]func(body string) string{
	"ionoscloud_server.web.nic[0]": func(body string) string { return declare("server.web", small+"nic {"+body+"}") },
	"ionoscloud_nic.n": func(body string) string {
		return declare("server.web", small) + declare("nic.n", onWeb+body)
	},
}

func TestANICMovesOffWhatTheSameApplyDeletes(t *testing.T) {
	const onOld = "lan = @lan.lan.id; ips = [@ipblock.old.ips[0]]"
	other := declare("lan.other", inDC)
	onBothAPIs(t, func(empty *testbed.Bed) {
		for nic, with := range nicForms {
			start := empty.Fork(empty.Sim.Options())
			start.Converge(network + other + block("old") + block("spare") + with(onOld))
			id := start.Value(nic + ".id")
			const front, ip = "lan = @lan.lan.id; ", "[for ip in NIC.ips : ip][0] == ionoscloud_ipblock."
			for where, config := range map[string]string{
				"NIC.lan == 0 + ionoscloud_lan.other.id": datacenter + other + with("lan = @lan.other.id"),

				ip + "spare.ips[1]": network + block("spare") + with(front+"ips = [@ipblock.spare.ips[1]]"),
				ip + "new.ips[1]":   network + block("new") + with(front+"ips = [@ipblock.new.ips[1]]"),
			} {
				b, began := start.Fork(start.Sim.Options()), time.Now()
				if warnings := b.Converge(config).Warnings; len(warnings) > 0 || time.Since(began) > 2*time.Minute {
					t.Errorf("%s took %s, with the warnings %q", where, time.Since(began), warnings)
				}
				b.Expect(nic+".id", id)
				b.Expect(strings.ReplaceAll(where, "NIC", nic), "true")
				b.Destroy()
			}
		}
	})
}

// withLocalState gives the provider a state file, as an engine with the local backend has, that holds one LAN.
func withLocalState(b *testbed.Bed, createBeforeDestroy bool) {
	dir := b.T.TempDir()
	for file, content := range map[string]string{
		"terraform.tfstate": fmt.Sprintf(`{"backend": {"type": "local", "config": {"path": %q}}}`,
			filepath.Join(dir, "state")),
		"state": fmt.Sprintf(`{"resources": [{"mode": "managed", "type": "ionoscloud_lan", "instances": [
			{"attributes": {"id": %q, "datacenter_id": %q}, "create_before_destroy": %v}]}]}`,
			b.Value("ionoscloud_lan.lan.id"), b.Value("ionoscloud_datacenter.dc.id"), createBeforeDestroy),
	} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
			b.T.Fatal(err)
		}
	}
	b.Env = map[string]string{"TF_DATA_DIR": dir}
}

func TestAMoveThatCannotGoFirstStopsThePlan(t *testing.T) {
	with, other := nicForms["ionoscloud_nic.n"], declare("lan.other", inDC)
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(network + other + with("lan = @lan.lan.id"))
		toNew := datacenter + other + declare("lan.new", inDC) + with("lan = @lan.new.id")
		b.Plan(toNew).Succeeds().Warns(`deletes ionoscloud_lan.* first unless it has create_before_destroy`)
		withLocalState(b, true)
		if warnings := b.Plan(toNew).Succeeds().Warnings; len(warnings) > 0 {
			t.Errorf("with create_before_destroy there are the warnings %q", warnings)
		}
		withLocalState(b, false)
		b.Plan(toNew).Fails(`while ionoscloud_nic.* uses it. Keep its block for one more apply`)
		b.Plan(datacenter + other + with("lan = @lan.other.id; firewall_active = true")).Fails("Keep its block")
		b.Converge(toNew + strings.TrimPrefix(network, datacenter))
		b.Converge(toNew)
	})
}

func TestABlockThatStaysInUseIsWarnedOf(t *testing.T) {
	with := nicForms["ionoscloud_nic.n"]
	onBothAPIs(t, func(b *testbed.Bed) {
		onBlock := with("lan = @lan.lan.id; ips = [@ipblock.b.ips[0]]")
		b.Converge(network + block("b") + onBlock)
		b.Plan(network + with("lan = @lan.lan.id")).Warns("keeps its addresses when ips is removed")
		b.Plan(network + strings.Replace(block("b"), "2", "3", 1) + onBlock).
			Warns("Unless ionoscloud_ipblock.*create_before_destroy")
		if warnings := b.Destroy().Warnings; len(warnings) > 0 {
			t.Errorf("deleting both gives the warnings %q", warnings)
		}
	})
}

func TestATakenAddressNamesItsHolder(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		base := network + block("b") + declare("lan.private", inDC) +
			nicForms["ionoscloud_nic.n"]("lan = @lan.lan.id; ips = [@ipblock.b.ips[0]]") +
			declare("natgateway.out",
				inDC+`name = "out"; public_ips = [@ipblock.b.ips[1]]; lans { id = @lan.private.id }`)
		b.Converge(base)
		for i, holder := range []string{`\[server web\]`, `\[NAT gateway out\]`} {
			late := declare("server.late", strings.Replace(small, "web", "late", 1)+
				fmt.Sprintf("nic { lan = @lan.lan.id; ips = [@ipblock.b.ips[%d]] }", i))
			b.Plan(base + late).Succeeds().Warns("is held by .*" + holder)
			b.Apply(base + late).Fails("blocked.*" + holder)
			wantObjects(b, "server", 1)
		}
	})
}
