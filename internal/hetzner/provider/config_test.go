package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

const (
	api       = sim.HcloudPath
	publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"
)

var (
	key     = resource("ssh_key", "main", `name = "main"`, `public_key = "`+publicKey+`"`)
	network = resource("network", "main", `name = "main"`, `ip_range = "10.0.0.0/16"`)
)

func run(t *testing.T, test func(*testbed.Bed)) {
	t.Helper()
	testbed.Run(t, "hcloud", kernel.Options{Seed: 1}, test)
}

// scenarios runs each test on today's API and on the strict one.
func scenarios(t *testing.T, tests map[string]func(*testbed.Bed)) {
	t.Parallel()
	for name, test := range tests {
		for _, strict := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/strict=%v", name, strict), func(t *testing.T) {
				t.Parallel()
				testbed.Run(t, "hcloud", kernel.Options{Seed: 1, Strict: strict}, test)
			})
		}
	}
}

// block writes a block. Of two lines that set one argument, the later counts.
func block(head string, lines ...string) string {
	var kept []string
	for i, line := range lines {
		name, _, _ := strings.Cut(line, " ")
		overridden := false
		for _, later := range lines[i+1:] {
			overridden = overridden || strings.HasPrefix(later, name+" =")
		}
		if !overridden {
			kept = append(kept, line)
		}
	}
	return head + " {\n" + strings.Join(kept, "\n") + "\n}\n"
}

func resource(kind, name string, lines ...string) string {
	return block(fmt.Sprintf(`resource "hcloud_%s" %q`, kind, name), lines...)
}

func withName(kind, name string, more []string, lines ...string) string {
	return resource(kind, name, append(append([]string{fmt.Sprintf("name = %q", name)}, lines...), more...)...)
}

func server(name string, more ...string) string {
	return withName("server", name, more, `server_type = "cx23"`, `image = "ubuntu-24.04"`, `location = "fsn1"`)
}

func primaryIP(name string, more ...string) string {
	return withName("primary_ip", name, more, `type = "ipv4"`, `location = "fsn1"`)
}

func firewall(name string, more ...string) string { return withName("firewall", name, more) }

func volume(name string, more ...string) string { return withName("volume", name, more, "size = 10") }

func balancer(name string, more ...string) string {
	return withName("load_balancer", name, more, `load_balancer_type = "lb11"`, `location = "fsn1"`)
}

func subnet(name, ipRange string) string {
	return resource("network_subnet", name, "network_id = hcloud_network.main.id", `type = "cloud"`,
		`network_zone = "eu-central"`, fmt.Sprintf("ip_range = %q", ipRange))
}

func attachment(name string, more ...string) string {
	return resource("server_network", name,
		append([]string{"server_id = hcloud_server." + name + ".id", "subnet_id = hcloud_network_subnet.a.id"},
			more...)...)
}

func rule(more ...string) string {
	return block("rule", append([]string{
		`direction = "in"`, `protocol = "tcp"`, `port = "22"`, `source_ips = ["0.0.0.0/0"]`,
	}, more...)...)
}

func certificate(name, content string) string {
	chain, key := testbed.Certificate(content)
	return withName("uploaded_certificate", name, nil, fmt.Sprintf("certificate = %q", chain),
		fmt.Sprintf("private_key = %q", key))
}

func service(more ...string) string {
	return resource("load_balancer_service", "web",
		append([]string{"load_balancer_id = hcloud_load_balancer.lb.id", `protocol = "http"`}, more...)...)
}

// act runs an action by hand, and lets it finish.
func act(b *testbed.Bed, path, body string) {
	b.T.Helper()
	b.Call(http.MethodPost, api+path, body)
	if err := b.Sim.Advance(time.Minute); err != nil {
		b.T.Fatal(err)
	}
}

// status returns the live status of the only server.
func status(b *testbed.Bed) string { return b.Objects("server")[0].Status }

func expect[T comparable](b *testbed.Bed, what string, got, want T) {
	b.T.Helper()
	if got != want {
		b.T.Fatalf("%s = %v, want %v", what, got, want)
	}
}
