package provider_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// declare writes a resource. In the body, ";" ends a line and "@" stands for the provider's prefix.
func declare(address, body string) string {
	kind, label, _ := strings.Cut(address, ".")
	body = strings.NewReplacer(";", "\n", "{", "{\n", "}", "\n}", "@example", "@example", "@", name+"_").Replace(body)
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", name+"_"+kind, label, body)
}

const (
	inDC      = "datacenter_id = @datacenter.dc.id;"
	small     = inDC + `name = "web"; cores = 1; ram = 1024;`
	fromImage = `image_name = "ubuntu:latest"; image_password = "Sample12345";`
	disk      = `volume { name = "boot"; disk_type = "HDD"; size = 5 };`
	cube      = inDC + fromImage + `name = "cube"; template_uuid = "72e73b81-8551-4e74-b398-fc63b39994af"; ` +
		`nic { lan = @lan.lan.id };`
	pool = inDC + `k8s_cluster_id = @k8s_cluster.k.id; name = "pool"; k8s_version = "1.31.3";
		cores_count = 1; ram_size = 2048;
		availability_zone = "AUTO"; storage_type = "HDD"; storage_size = 10;`
)

var (
	datacenter = declare("datacenter.dc", `name = "dc"; location = "de/fra"`)
	network    = datacenter + declare("lan.lan", inDC+"public = true")
	cluster    = datacenter + declare("k8s_cluster.k", `name = "k"`)
)

// onBothAPIs runs a test on the usual simulator and on the strict one.
func onBothAPIs(t *testing.T, test func(*testbed.Bed)) {
	t.Parallel()
	for _, strict := range []bool{false, true} {
		t.Run(fmt.Sprint("strict=", strict), func(t *testing.T) {
			testbed.Run(t, name, kernel.Options{Seed: 1, Strict: strict}, test)
		})
	}
}

// byHand makes a write behind the provider's back, and lets it finish. $(...) in the path is evaluated.
func byHand(b *testbed.Bed, method, path, body string) map[string]any {
	b.T.Helper()
	answer := b.Call(method,
		"/cloudapi/v6"+b.Value(`"`+strings.NewReplacer("$(", "${"+name+"_", ")", "}").Replace(path)+`"`), body)
	time.Sleep(10 * time.Minute)
	return answer
}

const dcPath = "/datacenters/$(datacenter.dc.id)"

func stall(b *testbed.Bed, names ...string) {
	if err := b.Sim.SetConditions(kernel.Conditions{Stalled: names}); err != nil {
		b.T.Fatal(err)
	}
}

func wantObjects(b *testbed.Bed, kind string, count int) []kernel.Object {
	b.T.Helper()
	objects := b.Objects(kind)
	if len(objects) != count {
		b.T.Fatalf("there are %d of %s, want %d: %+v", len(objects), kind, count, objects)
	}
	return objects
}

// faulted returns a copy of the bed in which the first writes to a path suffer a fault.
func faulted(b *testbed.Bed, suffix string, fault kernel.Fault, times int) *testbed.Bed {
	options := b.Sim.Options()
	options.Inject = testbed.Strike(fault, times, func(req *kernel.Request) bool {
		return req.IsWrite() && strings.HasSuffix(req.Path, suffix)
	})
	return b.Fork(options)
}
