package assume

import (
	"cmp"
	"strings"

	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/sim/kernel"
)

// bucketWants asks for the buckets and objects that a request names. It reports whether that is one of object storage.
func bucketWants(r request) (wants []kernel.Want, storage bool) {
	bucket, looksUp := r.config.text("bucket"), r.step == plugin.Read
	if strings.HasSuffix(r.name, "_bucket") {
		if looksUp {
			wants = append(wants, kernel.Want{
				Kind: r.name, Name: r.config.text("name"), Traits: r.config.traits("region"),
			})
		}
		return wants, true
	}
	if bucket == "" {
		return nil, false
	}
	setting := ""
	switch {
	case looksUp && r.name == "s3_bucket_policy":
		setting = "policy"
	case cmp.Or(r.config.text("object_lock_mode"), r.config.text("object_lock_legal_hold")) != "",
		r.name == "s3_bucket_object_lock_configuration":
		setting = "object-lock"
	}
	wants = append(wants, kernel.Want{Kind: "s3_bucket", Name: bucket, Traits: map[string]string{"setting": setting}})
	if key := r.config.text("key"); looksUp && key != "" {
		wants = append(wants, kernel.Want{Kind: "s3_object", Name: bucket + "/" + key})
	}
	if source := strings.TrimPrefix(r.config.text("source"), "/"); r.name == "s3_object_copy" && source != "" {
		from, _, _ := strings.Cut(source, "/")
		wants = append(wants, kernel.Want{Kind: "s3_bucket", Name: from}, kernel.Want{Kind: "s3_object", Name: source})
	}
	return wants, true
}
