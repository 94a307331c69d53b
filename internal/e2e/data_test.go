//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
)

func TestDataSurvivesAKillAmidWrites(t *testing.T) {
	u := newUser(t)
	var answered sync.Map
	for round := range 5 {
		p := u.settle("sim", "--listen", "127.0.0.1:0", "--speed", "instant", "--data", "data")
		url := p.url() + sim.HcloudPath + "/placement_groups"
		var writers sync.WaitGroup
		var count atomic.Int32
		for writer := range 4 {
			writers.Go(func() {
				for i := 0; ; i++ {
					name := fmt.Sprintf("g-%d-%d-%d", round, writer, i)
					if trySend(
						"POST",
						url,
						fmt.Sprint("project-", round, writer),
						fmt.Sprintf(`{"name": %q, "type": "spread"}`, name),
					) != nil {
						return
					}
					answered.Store(name, true)
					count.Add(1)
				}
			})
		}
		p.until("some writes were answered", func() bool { return count.Load() > 10 })
		must(t, p.signalGroup(syscall.SIGKILL))
		p.code()
		writers.Wait()
	}
	restored, err := sim.New(kernel.Options{DataDir: filepath.Join(u.dir, "data")})
	must(t, err)
	for _, object := range kernel.Objects(restored.Projects()) {
		answered.Delete(object.Name)
	}
	for name := range answered.Range {
		t.Errorf("%s was answered, and is lost", name)
	}
	u.settle("sim", "--listen", "127.0.0.1:0", "--data", "data").exits(2, `another simulator is using`)
	must(t, restored.Close())
}
