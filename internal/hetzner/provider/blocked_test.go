package provider_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

var balancerLink = resource("load_balancer_network", "lb",
	"load_balancer_id = hcloud_load_balancer.lb.id", "subnet_id = hcloud_network_subnet.a.id")

func serverTarget(private bool) string {
	return resource("load_balancer_target", "s", "load_balancer_id = hcloud_load_balancer.lb.id", `type = "server"`,
		"server_id = hcloud_server.s.id", fmt.Sprint("use_private_ip = ", private))
}

// In each change, one resource waits for another that the engine does not order before it.
func TestABlockedChangeWaitsForStalledWork(t *testing.T) {
	inline := func(name string, more ...string) string {
		return server(name, block("network", append(more, "network_id = hcloud_network.main.id")...))
	}
	holds := func(name string) string { return server(name, block("public_net", "ipv4 = hcloud_primary_ip.ip.id")) }
	mounted := func(on string) string {
		return server("a") + server("b") + volume("v", `location = "fsn1"`) +
			resource("volume_attachment", on, "volume_id = hcloud_volume.v.id", "server_id = hcloud_server."+on+".id")
	}
	const address = `ip = "10.0.1.5"`
	balanced := lan + server("s") + balancer("lb")
	linked := balanced + attachment("s")
	hidden := resource("load_balancer_network", "lb",
		"load_balancer_id = hcloud_load_balancer.lb.id", "subnet_id = hcloud_network_subnet.a.id",
		"enable_public_interface = false")

	tests := map[string]func(*testbed.Bed){}
	for name, change := range map[string]struct{ from, to string }{
		"a primary IP moves": {
			primaryIP("ip") + holds("a") + server("b"),
			primaryIP("ip") + server("a", block("public_net", "ipv4_enabled = false")) + holds("b"),
		},
		"a primary IP leaves a deleted server": {primaryIP("ip") + holds("a"), primaryIP("ip") + holds("b")},
		"a volume moves":                       {mounted("a"), mounted("b")},
		"a private address moves": {
			lan + inline("a", address) + server("b"), lan + server("a") + inline("b", address),
		},
		"a private address leaves a deleted one": {
			lan + inline("a", address) + server("b"), lan + inline("b", address),
		},
		"a subnet goes beside its server":        {lan + inline("s"), ""},
		"a subnet comes beside its first member": {network + server("s"), lan + inline("s")},
		"a firewall goes beside a selected one": {
			firewall("f", block("apply_to", `label_selector = "a=b"`)) + server("s", `labels = { a = "b" }`), "",
		},
		"a target comes beside both attachments": {balanced, linked + balancerLink + serverTarget(true)},
		"a target turns private beside them": {
			balanced + serverTarget(false), linked + balancerLink + serverTarget(true),
		},
		"a balancer turns private beside targets": {
			linked + balancerLink + serverTarget(false), linked + hidden + serverTarget(true),
		},
	} {
		tests[name] = func(b *testbed.Bed) {
			b.Converge(change.from)
			for seed := range testbed.Seeds(4) {
				b.Fork(kernel.Options{Seed: seed, Strict: b.Sim.Options().Strict, Faults: kernel.Faults{Stall: 1}}).
					Converge(change.to)
			}
		}
	}
	scenarios(t, tests)
}

func TestATargetThatCannotTurnPrivateIsNeverRemoved(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		base := lan + server("s") + balancer("lb") + balancerLink
		b.Converge(base + serverTarget(false))
		began := time.Now()
		b.Apply(base+serverTarget(true)).Fails("not in the load balancer's network").Sends(0, testbed.Writes)
		if waited := time.Since(began); waited > 90*time.Second {
			t.Errorf("gave up after %s of fake time, want about a minute", waited)
		}
		b.Settled(base + serverTarget(false))
	})
}

func TestAHandoverWaitsForAGuestThatIsSlowToStop(t *testing.T) {
	t.Parallel()
	const patient = `shutdown_timeout = "5m"`
	holding := block("public_net", "ipv4 = hcloud_primary_ip.ip.id")
	run(t, func(b *testbed.Bed) {
		b.Converge(primaryIP("ip") + server("a", patient, holding) + server("b"))
		if err := b.Sim.SetConditions(kernel.Conditions{
			Switches: map[string]bool{"hetzner-deaf-guests": true},
		}); err != nil {
			t.Fatal(err)
		}
		b.Converge(primaryIP("ip") + server("a", patient, block("public_net", "ipv4_enabled = false")) +
			server("b", holding)).Warns("did not shut down in time")
	})
}
