package buckets

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/sim/kernel"
)

// Supplies reports whether a kind of want is one for [Store.Lacks].
func Supplies(kind string) bool {
	return kind == contractKind || kind == userKind || kind == objectKind
}

// Lacks is as in [kernel.Supplier]. An object's name is BUCKET/KEY. A bucket's traits are its "region", and
// the "setting" that it must have. Objects and settings are added only to a bucket that is assumed.
func (s *Store) Lacks(env *kernel.Env, want kernel.Want) func() error {
	name, key, _ := strings.Cut(want.Name, "/")
	b := s.Buckets.Get(name)
	switch {
	case b == nil && want.Kind != objectKind && bucketName.MatchString(name):
		return func() error {
			at := regionNamed(cmp.Or(want.Traits["region"], regions[0].name))
			if at.name == "" || at.userOwned != (want.Kind == userKind) {
				return fmt.Errorf("there is no region %q for it", want.Traits["region"])
			}
			s.add(name, at.name, env.Now).supply(want.Traits["setting"])
			return nil
		}
	case b == nil || !env.IsAssumed(address{bucket: b}.ref()):
	case key != "" && b.Objects.Get(key) == nil:
		return func() error {
			b.Objects.Set(key, []*version{{
				ID: nullVersion, Modified: env.Now, ETag: etagOf(nil),
				Header: http.Header{"Content-Type": {"text/plain"}},
			}})
			return nil
		}
	case want.Traits["setting"] != "" && b.Settings[want.Traits["setting"]] == "":
		return func() error { b.supply(want.Traits["setting"]); return nil }
	}
	return nil
}

func (b *bucket) supply(setting string) {
	switch setting {
	case "object-lock":
		b.enableLocking()
	case "policy":
		b.Settings[setting] = kernel.JSON(object{"Version": "2012-10-17", "Statement": []object{{
			"Effect": "Allow", "Action": []string{"s3:ListBucket"}, "Resource": []string{"arn:aws:s3:::" + b.Name},
			"Principal": object{"AWS": "arn:aws:iam:::user/31000000"},
		}}})
	}
}
