package provider_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// project is the state machine's state: what a user has asked for.
type project struct {
	servers [2]machine
	// addresses and volumes say whether each exists. A holder is a server's index, or -1.
	addresses    [2]bool
	volumeHolder [2]int
	volumeSize   [2]int
}

type machine struct {
	generation, serverType, subnet int
	// address is a primary IP's index, -1 for an automatic one, or -2 for none.
	address               int
	alias, firewall, ipv6 bool
}

func (m machine) private() bool { return m.address == -2 && !m.ipv6 }

func (p *project) change(random *rand.Rand) {
	i, j := random.IntN(2), random.IntN(2)
	m := &p.servers[i]
	switch random.IntN(10) {
	case 0:
		m.generation++
	case 1:
		m.serverType = random.IntN(2)
	case 2:
		m.subnet = random.IntN(3)
	case 3:
		m.alias = !m.alias
	case 4:
		m.firewall = !m.firewall
	case 5:
		m.ipv6, m.address = !m.ipv6, -1-random.IntN(2)
	case 6:
		if other := &p.servers[1-i]; other.address == j {
			other.address = m.address
		}
		m.address, p.addresses[j] = j, true
	case 7:
		p.addresses[j] = false
		for k := range p.servers {
			if p.servers[k].address == j {
				p.servers[k].address = -1
			}
		}
	case 8:
		p.volumeHolder[j] = random.IntN(3) - 1
	default:
		p.volumeSize[j] += 10
	}
	for k := range p.servers {
		if m := &p.servers[k]; m.address == -2 && m.subnet == 0 {
			m.ipv6 = true // A server needs some interface to run.
		}
	}
}

func (p *project) config() string {
	config := lan + subnet("b", "10.0.2.0/24") + firewall("f")
	for i, m := range p.servers {
		public := []string{fmt.Sprint("ipv6_enabled = ", m.ipv6), fmt.Sprint("ipv4_enabled = ", m.address != -2)}
		if m.address >= 0 {
			public = append(public, fmt.Sprintf("ipv4 = hcloud_primary_ip.ip%d.id", m.address))
		}
		lines := []string{
			fmt.Sprintf(`user_data = "%d"`, m.generation),
			fmt.Sprintf("server_type = %q", []string{"cx23", "cx33"}[m.serverType]),
			"keep_disk = true", block("public_net", public...),
		}
		if m.firewall {
			lines = append(lines, "firewall_ids = [hcloud_firewall.f.id]")
		}
		if m.subnet > 0 {
			place := []string{fmt.Sprintf("subnet_id = hcloud_network_subnet.%c.id", 'a'+m.subnet-1)}
			if m.alias {
				place = append(place, fmt.Sprintf(`alias_ips = ["10.0.%d.10%d"]`, m.subnet, i))
			}
			lines = append(lines, block("network", place...))
		}
		config += server(fmt.Sprint("s", i), lines...)
		if p.addresses[i] {
			config += primaryIP(fmt.Sprint("ip", i))
		}
		config += volume(fmt.Sprint("v", i), `location = "fsn1"`, fmt.Sprint("size = ", 10+p.volumeSize[i]))
		if holder := p.volumeHolder[i]; holder >= 0 {
			config += resource("volume_attachment", fmt.Sprint("v", i),
				fmt.Sprintf("volume_id = hcloud_volume.v%d.id", i),
				fmt.Sprintf("server_id = hcloud_server.s%d.id", holder))
		}
	}
	return config
}

// After any chain of changes under faults, the cloud is the one that the last configuration
// gives on a clean, empty project: so no duplicate, no orphan, and every server running.
func TestRandomChainsOfChanges(t *testing.T) {
	t.Parallel()
	faults, err := kernel.ParseFaults("all")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range testbed.Seeds(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			testbed.Run(t, "hcloud", kernel.Options{Seed: seed, Strict: seed%2 == 1, Faults: faults},
				func(b *testbed.Bed) {
					random, empty := rand.New(rand.NewPCG(seed, 0)), b.Fork(kernel.Options{})
					p := project{servers: [2]machine{{address: -1}, {address: -1}}, volumeHolder: [2]int{-1, -1}}
					for step := range 12 {
						was := p
						for range 1 + random.IntN(3) {
							p.change(random)
						}
						for i := range p.servers {
							if step == 0 || p.servers[i].generation != was.servers[i].generation {
								// A new server's disk has its type's size, and cannot shrink.
								p.servers[i].serverType = 0
							} else if p.servers[i].private() && was.servers[i].private() && !was.servers[i].firewall {
								// The API applies none to a server with no public address.
								p.servers[i].firewall = false
							}
						}
						t.Logf("step %d: %+v", step, p)
						b.Converge(p.config())
						small, fresh := p, empty.Fork(kernel.Options{})
						small.servers[0].serverType, small.servers[1].serverType = 0, 0
						fresh.Apply(small.config()).Succeeds()
						fresh.Apply(p.config()).Succeeds()
						if differences := b.Differences(fresh); len(differences) > 0 {
							t.Fatal(differences)
						}
					}
					b.Destroy()
				})
		})
	}
}

func TestAFirewallIsAppliedWhileTheServerHasAPublicAddress(t *testing.T) {
	t.Parallel()
	with := func(address int, firewall bool) string {
		return (&project{
			servers:      [2]machine{{subnet: 1, address: address, firewall: firewall}, {address: -1}},
			volumeHolder: [2]int{-1, -1},
		}).config()
	}
	run(t, func(b *testbed.Bed) {
		b.Converge(with(-1, false))
		b.Converge(with(-2, true))
		b.Converge(with(-2, false))
		b.Apply(with(-2, true)).Fails("needs a server with a public address").Sends(0, testbed.Writes)
		b.Settled(with(-2, false))
		b.Converge(with(-1, true))
	})
}
