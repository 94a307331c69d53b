package sandbox

import (
	"os"
	"slices"

	"github.com/settle/settle/internal/engine"
)

// isOwnBuild reports whether a provider's program is this one.
func isOwnBuild(program string) bool {
	self, err := os.Executable()
	return err == nil && program == self
}

// isOtherBuild reports whether a program other than Settle's own serves a source.
func (b *Sandbox) isOtherBuild(source string) bool {
	program := b.Session.Wiring.Binaries[source]
	return program != "" && !isOwnBuild(program)
}

// proxyFor gives the variables that send another build of IONOS's provider through the simulator's proxy, since no
// setting moves all of its clients off the real hosts. Only its own process gets them, as the engine downloads.
func (b *Sandbox) proxyFor(source string) []string {
	if source != engine.Ionoscloud.Official() || !b.isOtherBuild(source) || b.options.Proxy == nil {
		return nil
	}
	// Trusting a certificate by file works only on Linux, and every connection ends on loopback.
	return append(slices.Clone(b.options.Proxy), "IONOS_ALLOW_INSECURE=true")
}
