package ionos

import (
	"slices"

	"github.com/settle/settle/internal/sim/ionos/buckets"
	"github.com/settle/settle/internal/sim/kernel"
)

// IsStore implements [kernel.Storing].
func (Cloud) IsStore(prefix string) bool { return slices.Contains(buckets.Prefixes(), prefix) }

// StoreRefusal implements [kernel.Storing].
func (Cloud) StoreRefusal(status int, message string) kernel.Response {
	return buckets.Refusal(status, message)
}

// SecretKey implements [kernel.KeyIssuer].
func (w *world) SecretKey(accessKey string) (secret string, issued bool) {
	for _, path := range w.Members.Of("s3_key") {
		if key := w.Entities.Get(path); key.ID == accessKey && !key.Unborn && key.Props.Is("active") { // [spec]
			return key.Props.Str("secretKey"), true
		}
	}
	return w.Products.SecretKey(accessKey)
}
