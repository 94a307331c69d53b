package buckets

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var lifecycle = setting[[]types.LifecycleRule]{
	name: "s3_bucket_lifecycle_configuration",
	doc:  "When a bucket's objects expire.",
	schema: tfkit.Schema{
		"rule": tfkit.ListBlock("A rule.", tfkit.Schema{
			"id":     tfkit.String("The rule's name.").OptionalComputed().Check(tfkit.Length(1, 255)),
			"status": tfkit.String("`Enabled` or `Disabled`.").Required().Check(tfkit.OneOf("Enabled", "Disabled")),
			"prefix": text("The same as `filter.prefix`.", tfkit.Length(0, 1024)).
				Deprecated("Use a filter block, which the official provider honours too."),
			"filter": tfkit.SingleBlock("Without it, the rule covers the whole bucket.", tfkit.Schema{
				"prefix": text("What the keys begin with.", tfkit.Length(0, 1024)),
			}),
			"expiration": tfkit.SingleBlock("When the current version is deleted.", tfkit.Schema{
				"days": count("Days after it was stored."),
				"date": moment("A midnight in UTC."),
				"expired_object_delete_marker": tfkit.Bool("Removes delete markers that hide no version.").
					Optional(),
			}),
			"noncurrent_version_expiration": tfkit.SingleBlock("When older versions are deleted.", tfkit.Schema{
				"noncurrent_days": count("Days after a newer one was stored."),
			}),
			"abort_incomplete_multipart_upload": tfkit.SingleBlock("When unfinished uploads are dropped.", tfkit.Schema{
				"days_after_initiation": count("Days after they began."),
			}),
		}).Items(1, 0),
	},
	api: storage.Lifecycle,
	document: func(plan tfkit.Object) []types.LifecycleRule {
		return lists.Each(plan.Objects("rule"), lifecycleRule)
	},
	attributes: lifecycleAttributes,
	plan:       planLifecycle,
}

func prefixOf(rule tfkit.Object) string {
	return rule.String("prefix") + rule.Object("filter").String("prefix")
}

func lifecycleRule(o tfkit.Object) types.LifecycleRule {
	// The API requires a rule's own Prefix, and ignores it. Only the filter's narrows the rule.
	rule := types.LifecycleRule{ID: textOf(o, "id"), Status: types.ExpirationStatus(o.String("status"))}
	rule.Prefix = new("") //nolint:staticcheck // AWS has deprecated it, and IONOS has not.
	if prefix := prefixOf(o); prefix != "" {
		rule.Filter = &types.LifecycleRuleFilter{Prefix: &prefix}
	}
	if expiration := o.Object("expiration"); expiration != nil {
		rule.Expiration = &types.LifecycleExpiration{Days: numberOf(expiration, "days")}
		if expiration.Has("date") {
			rule.Expiration.Date = new(parseTime(expiration.String("date")))
		}
		if onMarkers := expiration.Bool("expired_object_delete_marker"); onMarkers || !expiration.Has("days") &&
			!expiration.Has("date") {
			rule.Expiration.ExpiredObjectDeleteMarker = &onMarkers
		}
	}
	if older := o.Object("noncurrent_version_expiration"); older != nil {
		rule.NoncurrentVersionExpiration = &types.NoncurrentVersionExpiration{
			NoncurrentDays: numberOf(older, "noncurrent_days"),
		}
	}
	if abort := o.Object("abort_incomplete_multipart_upload"); abort != nil {
		rule.AbortIncompleteMultipartUpload = &types.AbortIncompleteMultipartUpload{
			DaysAfterInitiation: numberOf(abort, "days_after_initiation"),
		}
	}
	return rule
}

func lifecycleAttributes(live []types.LifecycleRule, own tfkit.Object) tfkit.Object {
	rules, written := make([]tfkit.Object, len(live)), append(own.Objects("rule"), make([]tfkit.Object, len(live))...)
	for i, rule := range live {
		o := tfkit.Object{
			"id": rule.ID, "status": rule.Status,
			"expiration": nil, "noncurrent_version_expiration": nil, "abort_incomplete_multipart_upload": nil,
		}
		if e := rule.Expiration; e != nil {
			o["expiration"] = tfkit.Object{
				"days": e.Days, "date": e.Date, "expired_object_delete_marker": e.ExpiredObjectDeleteMarker,
			}
		}
		if older := rule.NoncurrentVersionExpiration; older != nil {
			o["noncurrent_version_expiration"] = tfkit.Object{"noncurrent_days": older.NoncurrentDays}
		}
		if abort := rule.AbortIncompleteMultipartUpload; abort != nil {
			o["abort_incomplete_multipart_upload"] = tfkit.Object{"days_after_initiation": abort.DaysAfterInitiation}
		}
		prefix := ""
		if rule.Filter != nil {
			prefix = aws.ToString(rule.Filter.Prefix)
		}
		rules[i] = o.With(prefixAs(written[i], prefix))
	}
	return tfkit.Object{"rule": rules}
}

// prefixAs puts the prefix that is in force into the argument that a rule uses for it.
func prefixAs(rule tfkit.Object, prefix string) tfkit.Object {
	if rule.Null("filter") && (rule.Has("prefix") || prefix == "") {
		return tfkit.Object{"prefix": prefix, "filter": nil}
	}
	return tfkit.Object{"prefix": "", "filter": tfkit.Object{"prefix": prefix}}
}

func lifecycleResource() kit.Resource {
	r := lifecycle.resource()
	r.Adopt = adoptPrefixes
	return r
}

// adoptPrefixes respells the prefixes of imported rules as the configuration does.
func adoptPrefixes(imported, config tfkit.Object) tfkit.Object {
	rules, written := imported.Objects("rule"), config.Objects("rule")
	for i := range min(len(rules), len(written)) {
		rules[i] = rules[i].With(prefixAs(written[i], prefixOf(rules[i])))
	}
	return tfkit.Object{"rule": rules}
}

func expiresAll(rule tfkit.Object) bool {
	expiration := rule.Object("expiration")
	return rule.Known("status", "prefix", "filter", "expiration") && rule.String("status") == "Enabled" &&
		prefixOf(rule) == "" && (expiration.Has("days") || expiration.Has("date"))
}

func planLifecycle(change *tfkit.Change) {
	planned, changed := change.Objects("rule"), change.Changed("rule")
	for i, rule := range change.Config.Objects("rule") {
		at := fmt.Sprint("rule.", i)
		if changed && rule.Null("id") { // The id at this position may belong to another rule by now.
			planned[i]["id"] = tfkit.Unknown
		}
		if rule.Has("prefix") && rule.Has("filter") {
			change.Fail(at, "A rule has two prefixes", "Set prefix or a filter block, not both.")
		}
		if changed && expiresAll(rule) && !slices.ContainsFunc(change.Prior.Objects("rule"), expiresAll) {
			change.Warn(at, "A rule empties a bucket over time",
				"It has no prefix, so every object in the bucket will expire. To narrow it, give it a filter block.")
		}
		if !rule.Has("expiration") && !rule.Has("noncurrent_version_expiration") &&
			!rule.Has("abort_incomplete_multipart_upload") {
			change.Fail(at, "A rule does nothing",
				"Give it an expiration, noncurrent_version_expiration or abort_incomplete_multipart_upload block.")
		}
	}
}
