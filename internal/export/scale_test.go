package export_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"testing"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/export"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
	"github.com/settle/settle/internal/tfkit"
)

// fleet makes the project of testdata/workloads/fleet by hand, which is quicker than an apply.
func fleet(t testing.TB, size int) *kernel.Sim {
	cloud, err := sim.New(kernel.Options{Seed: 1, Speed: kernel.Instant, RateLimit: kernel.RateLimitOff})
	if err != nil {
		t.Fatal(err)
	}
	b := &testbed.Bed{T: t, Sim: cloud}
	post := func(path, body string, args ...any) map[string]any {
		return b.Call("POST", sim.HcloudPath+path, fmt.Sprintf(body, args...))
	}
	create := func(kind, body string, args ...any) (id int64, ip any) {
		made, _ := post("/"+kind+"s", body, args...)[kind].(map[string]any)
		number, _ := made["id"].(float64)
		return int64(number), made["ip"]
	}
	firewall, _ := create("firewall", `{"name": "fleet"}`)
	var network int64
	for i := range size {
		if i%100 == 0 { // A network holds no more.
			network, _ = create("network", `{"name": "fleet-%d", "ip_range": "10.0.0.0/16",
				"subnets": [{"type": "cloud", "network_zone": "eu-central", "ip_range": "10.0.1.0/24"}]}`, i)
		}
		address, ip := create("primary_ip", `{"name": "node-%d", "type": "ipv4", "location": "fsn1"}`, i)
		server, _ := create("server", `{"name": "node-%d", "server_type": "cpx22", "image": "ubuntu-24.04",
			"location": "fsn1", "labels": {"fleet": "baseline"}, "networks": [%d], "firewalls": [{"firewall": %d}],
			"public_net": {"enable_ipv4": true, "enable_ipv6": false, "ipv4": %d}}`, i, network, firewall, address)
		create("volume", `{"name": "node-%d", "size": 10, "server": %d}`, i, server)
		post(fmt.Sprintf("/primary_ips/%d/actions/change_dns_ptr", address),
			`{"ip": %q, "dns_ptr": "node-%d.example.com"}`, ip, i)
	}
	return cloud
}

// exportFleet requires six resources for each server.
func exportFleet(t testing.TB, size int, api http.RoundTripper) {
	variables := map[string]string{
		"HCLOUD_TOKEN": testbed.Token, "HCLOUD_ENDPOINT": "http://127.0.0.1" + sim.HcloudPath,
		"HETZNER_ENDPOINT": "http://127.0.0.1" + sim.HetznerPath,
	}
	environment := tfkit.Environment{Getenv: func(name string) string { return variables[name] }, Transport: api}
	result, err := export.Run(t.Context(), export.Options{Environment: environment, Cloud: "hcloud"})
	if err != nil {
		t.Fatal(err)
	}
	if want := 6*size + 2*size/100 + 1; len(result.Resources) != want {
		t.Fatalf("%d resources, want %d", len(result.Resources), want)
	}
}

func TestAFleetOf100TakesAtMost40Requests(t *testing.T) {
	cloud := fleet(t, 100)
	before := cloud.Requests()
	exportFleet(t, 100, cloud)
	requests := cloud.Requests() - before
	if t.Log(requests, "requests"); requests > 40 {
		t.Errorf("the export took %d requests", requests)
	}
}

// replay answers each URL as the simulator did the first time, so that the simulator's own work is not measured.
func replay(cloud *kernel.Sim) transport {
	var answers converge.Memo[string, []byte]
	return func(request *http.Request) (*http.Response, error) {
		body, err := answers.Get(request.Context(), request.URL.String(), func(context.Context) ([]byte, error) {
			response, err := cloud.RoundTrip(request)
			if err != nil {
				return nil, err
			}
			defer response.Body.Close()
			return io.ReadAll(response.Body)
		})
		header := http.Header{"Content-Type": {"application/json"}}
		return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(bytes.NewReader(body))}, err
	}
}

// BenchmarkTenTimesTheServers compares 10,000 servers with 1,000. Memory is all that is allocated.
func BenchmarkTenTimesTheServers(b *testing.B) {
	sizes, apis := []int{1_000, 10_000}, []transport{}
	for i, size := range sizes {
		apis = append(apis, replay(fleet(b, size)))
		exportFleet(b, size, apis[i])
	}
	var seconds, allocated [2]float64
	for b.Loop() {
		for i, size := range sizes {
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			start := time.Now()
			exportFleet(b, size, apis[i])
			seconds[i] += time.Since(start).Seconds()
			runtime.ReadMemStats(&after)
			allocated[i] += float64(after.TotalAlloc - before.TotalAlloc)
		}
	}
	b.ReportMetric(seconds[1]/float64(b.N), "s-for-10000")
	b.ReportMetric(seconds[1]/seconds[0], "x-time-for-10x")
	b.ReportMetric(allocated[1]/allocated[0], "x-memory-for-10x")
}
