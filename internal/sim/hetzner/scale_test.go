package hetzner

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// fleet is a project whose servers share a network and a firewall.
type fleet struct {
	b       *testing.B
	sim     *kernel.Sim
	network string
	ids     []string
}

func (f *fleet) send(request string) string {
	method, rest, _ := strings.Cut(request, " ")
	path, body, _ := strings.Cut(rest, " ")
	req := must(http.NewRequestWithContext(f.b.Context(), method, "http://127.0.0.1/v1"+path, strings.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+testToken)
	resp, err := f.sim.RoundTrip(req)
	if err != nil {
		f.b.Fatal(err)
	}
	defer resp.Body.Close()
	text := string(must(io.ReadAll(resp.Body)))
	if resp.StatusCode >= http.StatusMultipleChoices {
		f.b.Fatalf("%s: %s", request, text)
	}
	return text
}

// idOf finds the first id within the named object of an answer.
func idOf(noun, answer string) string {
	_, object, _ := strings.Cut(answer, `"`+noun+`":{`)
	_, rest, _ := strings.Cut(object, `"id":`)
	id, _, _ := strings.Cut(rest, ",")
	return id
}

func newFleet(b *testing.B, size int) *fleet {
	f := &fleet{b: b, sim: must(kernel.New(kernel.Options{Speed: kernel.Instant}, New("/v1")))}
	f.network = idOf("network", f.send(newNetwork("net", "10.0.0.0/16")))
	f.send(
		`POST /firewalls {"name":"wall","apply_to":[{"type":"label_selector","label_selector":{"selector":"role"}}]}`,
	)
	for range size {
		f.create(0)
	}
	return f
}

func (f *fleet) create(int) {
	name := fmt.Sprint("s", len(f.ids))
	f.ids = append(f.ids, idOf("server", f.send(newServer(name, `"labels":{"role":"web"},"networks":[`+f.network+`]`))))
}

func (f *fleet) read(i int) { f.send("GET /servers/" + f.ids[i*7919%len(f.ids)]) }

func heapMB() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// BenchmarkScale reports the memory of 10,000 servers, and how much slower a
// median request is among them than among 1,000. The two sizes take turns.
func BenchmarkScale(b *testing.B) {
	const requests = 200
	var memory float64
	var spent [2][2][]time.Duration
	for b.Loop() {
		before := heapMB()
		large := newFleet(b, 10_000)
		memory = heapMB() - before
		fleets := []*fleet{newFleet(b, 1_000), large}
		for i := range requests {
			for size, f := range fleets {
				for kind, request := range []func(int){f.create, f.read} {
					start := time.Now()
					request(i)
					spent[kind][size] = append(spent[kind][size], time.Since(start))
				}
			}
		}
	}
	b.ReportMetric(memory, "MB/10k-servers")
	b.ReportMetric(median(spent[0][1])/median(spent[0][0]), "create-10k/1k")
	b.ReportMetric(median(spent[1][1])/median(spent[1][0]), "read-10k/1k")
}
