//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/settle/settle/internal/testbed"
)

// A configuration for each of IONOS's products, written for the official provider. Unless SETTLE_TEST_FULL is
// set, only one is checked, since the samples cover the same resources in fake time.
func TestIonosProducts(t *testing.T) {
	t.Parallel()
	const configs = "../shared/ionos/products/configs/"
	if _, err := os.Stat(filepath.Join(repository, configs)); err != nil {
		t.Skip("the products' configurations are not in ../shared")
	}
	modes := map[string][]string{"thorough": {"--thorough", "--seed", "1"}}
	pattern := "postgresql"
	if full() {
		pattern = "*"
		for _, seed := range []string{"1", "2", "3"} {
			modes["faults "+seed] = []string{"--faults", "all", "--seed", seed}
		}
	}
	chain, key := testbed.Certificate("example")
	for _, dir := range directories(t, configs+pattern) {
		for mode, flags := range modes {
			t.Run(filepath.Base(dir)+"/"+mode, func(t *testing.T) {
				u := newUser(t)
				must(t, os.CopyFS(u.dir, os.DirFS(dir)))
				u.write("certificate.pem", chain)
				u.write("throwaway-key.pem", key)
				u.check(append(flags, ".")...).exits(0, `ok +nothing left`)
			})
		}
	}
}
