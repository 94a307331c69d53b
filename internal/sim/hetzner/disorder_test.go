package hetzner

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// TestRequestsInAnyOrder sends the tour's writes at random, with no waiting and with faults.
// Whatever is accepted, both ends of every link have to agree once the work has ended.
func TestRequestsInAnyOrder(t *testing.T) {
	var writes []string
	simulate(t, kernel.Options{}, func(p *project) {
		p.around = func(request string, send func() answer) answer {
			writes = append(writes, request)
			return send()
		}
		tour(p)
	})
	for seed := range uint64(8) {
		options := kernel.Options{
			Seed: seed, Strict: seed%4 == 3, Faults: kernel.Faults{Fail: 0.1, Lag: 0.2, Stall: 0.05},
		}
		simulate(t, options, func(p *project) {
			_ = p.sim.SetFaults(kernel.Faults{})
			build(p)
			_ = p.sim.SetFaults(options.Faults)
			random := rand.New(rand.NewPCG(seed, 0))
			for i := range 600 {
				request := writes[random.IntN(len(writes))]
				if strings.HasPrefix(request, "DELETE") && random.IntN(600) > i {
					continue // Let the objects live for a while.
				}
				if a := p.send(request); strings.Contains(a.raw, "bug in the simulator") {
					t.Fatalf("seed %d: %s: %s", seed, request, a.raw)
				}
				time.Sleep(time.Duration(random.IntN(500)) * time.Millisecond)
				if i%100 == 99 {
					p.rest()
					checkLinks(p)
				}
			}
		})
	}
}

func checkLinks(p *project) {
	p.t.Helper()
	all := p.get("/servers")
	for plural, ends := range map[string][2]string{
		"volumes": {"volumes.*", "server"}, "floating_ips": {"public_net.floating_ips.*", "server"},
		"networks": {"private_net.*.network", "servers.*"}, "placement_groups": {"placement_group.id", "servers.*"},
		"primary_ips": {"public_net.ipv4.id public_net.ipv6.id", "assignee_id"},
	} {
		others := p.get("/" + plural + "?per_page=50")
		balancerIDs := strings.Fields(p.get("/load_balancers").at("load_balancers.*.id"))
		forth := links(all, "servers", ends[0], func(server, other string) string { return server + "-" + other })
		back := links(others, plural, ends[1], func(other, server string) string {
			if slices.Contains(balancerIDs, server) {
				return ""
			}
			return server + "-" + other
		})
		if !slices.Equal(forth, back) {
			p.t.Errorf("the servers have the %s %v, which say %v", plural, forth, back)
		}
	}
	if slices.ContainsFunc(p.view().Jobs, func(job kernel.Job) bool { return job.Finished.IsZero() }) {
		p.t.Error("some work never ends")
	}
}

// links pairs each object of a list with the ids found under its paths.
func links(list answer, plural, paths string, pair func(from, to string) string) (pairs []string) {
	for i, from := range strings.Fields(list.at(plural + ".*.id")) {
		for path := range strings.FieldsSeq(paths) {
			for to := range strings.FieldsSeq(list.at(plural + "." + text(i) + "." + path)) {
				if to != "null" && to != "absent" {
					pairs = append(pairs, pair(from, to))
				}
			}
		}
	}
	return slices.Sorted(slices.Values(lists.Without(pairs, "")))
}
