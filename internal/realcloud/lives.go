package realcloud

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// unfit matches the configurations that must not meet a real cloud, with the reason.
var unfit = []struct {
	pattern *regexp.Regexp
	reason  string
}{
	{regexp.MustCompile(`vswitch_id`), "needs a dedicated server"},
	{regexp.MustCompile(`"hcloud_managed_certificate"`), "needs a domain"},
	{regexp.MustCompile(`primary_nameservers`), "needs a name server"},
	{regexp.MustCompile(`"ionoscloud_(user|backup_unit)"`), "makes a login, with an address that is not yours"},
	{regexp.MustCompile(`"ionoscloud_gpu_server"`), "is costly"},
	{regexp.MustCompile(`flowlog|s3_buckets`), "needs a bucket"},
	{regexp.MustCompile(`server_certificates`), "needs a certificate of another API"},
	{beyondCloudAPI, "is beyond the Cloud API, where the sweep cannot clean up"},
	{regexp.MustCompile(`sec_auth_protection`), "makes an object that only a second factor can delete"},
}

var beyondCloudAPI = regexp.MustCompile(`"ionoscloud_(pg|mongo|mariadb|inmemorydb|kafka|dns|certificate|auto|cdn|` +
	`container|logging|monitoring|vpn|nfs|(user_)?object_storage|s3_(bucket|object))`)

// hourly is what an object costs for an hour, in euros before VAT, by kind or by kind and type.
// Hetzner's are its prices of November 2026. IONOS's API has none, so those are generous guesses.
var hourly = map[string]map[string]float64{
	hcloud: {
		"server": 0.0312, "server cx23": 0.0088, "server cx33": 0.0136,
		"load_balancer": 0.0336, "load_balancer lb11": 0.0112, "storage_box": 0.0175, "storage_box bx11": 0.0051,
		"primary_ip": 0.0008, "floating_ip": 0.0048, "volume": 0.002, "image": 0.0001,
	},
	ionoscloud: {
		"server": 0.1, "volume": 0.01, "snapshot": 0.01, "ipblock": 0.05, "nat_gateway": 0.1, "load_balancer": 0.05,
		"network_load_balancer": 0.05, "application_load_balancer": 0.1, "k8s_node_pool": 0.3,
	},
}

// life is a life of the samples, with what it took on the simulator.
type life struct {
	testbed.Lifecycle
	euros   float64
	objects int
	takes   time.Duration
}

var password = regexp.MustCompile(`(password\w*\s*=\s*"[^"]*)"`)

// choose returns the lives that match and suit a real cloud, and for each other match a line that says why not.
// The samples' passwords are public, so each gets a random end.
func choose(all []testbed.Lifecycle, only *regexp.Regexp) (chosen []*life, skipped []string) {
	end := rand.Text()[:16]
next:
	for _, l := range all {
		if only != nil && !only.MatchString(l.Name) {
			continue
		}
		for _, rule := range unfit {
			if slices.ContainsFunc(l.Configs, rule.pattern.MatchString) {
				skipped = append(skipped, l.Name+" "+rule.reason)
				continue next
			}
		}
		l.Configs = lists.Each(l.Configs, func(config string) string {
			return password.ReplaceAllString(config, "${1}"+end+`"`)
		})
		chosen = append(chosen, &life{Lifecycle: l})
	}
	return chosen, skipped
}

// rehearse takes the lives through the simulator in fake time, sorts them by cost and returns the answers.
// It does so at the cloud's own speed and instantly, to see work both unfinished and finished.
func rehearse(t *testing.T, provider string, lives []*life) *shapes {
	answers := &shapes{}
	for _, speed := range []kernel.Speed{kernel.Instant, 1} {
		for _, l := range lives {
			synctest.Test(t, func(t *testing.T) {
				cloud, err := sim.New(kernel.Options{Seed: 1, Speed: speed})
				if err != nil {
					t.Fatal(err)
				}
				target := simulated(provider, "http://127.0.0.1", testbed.Token) // No connection is opened.
				l.rehearse(t, target, cloud, tap{target, cloud, answers.add})
			})
		}
	}
	slices.SortStableFunc(lives, func(a, b *life) int {
		return cmp.Or(cmp.Compare(a.euros, b.euros), cmp.Compare(a.objects, b.objects))
	})
	return answers
}

func (l *life) rehearse(t *testing.T, target Target, cloud *kernel.Sim, transport http.RoundTripper) {
	bed, start := testbed.Elsewhere(t, target.Provider, target.environment(transport)), time.Now()
	prices := map[kernel.Ref]float64{}
	err := bed.RunLifecycle(t.Context(), l.Lifecycle, func() {
		for _, object := range kernel.Objects(cloud.Projects()) {
			ref, table := kernel.Ref{Kind: object.Kind, ID: object.ID}, hourly[target.Provider]
			typed := object.Kind + " " + object.Settings[object.Kind+"_type"]
			prices[ref] = max(prices[ref], cmp.Or(table[typed], table[object.Kind]))
		}
	})
	if failures := bed.Apply("").Errors; err != nil || len(failures) > 0 {
		t.Fatalf("%s fails on the simulator: %v %s", l.Name, err, strings.Join(failures, "\n"))
	}
	for _, request := range cloud.Trace(0) {
		if target.Provider == ionoscloud && !strings.HasPrefix(request.Path, sim.IonosPath) {
			t.Fatalf("%s sends %s %s, which the sweep cannot undo", l.Name, request.Method, request.Path)
		}
	}
	l.euros, l.objects, l.takes = 0, len(prices), time.Since(start)
	for _, price := range prices {
		l.euros += price * float64(l.takes/time.Hour+1) // Each hour begun is billed.
	}
}
