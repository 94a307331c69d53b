package buckets

import (
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var cors = setting[[]types.CORSRule]{
	name: "s3_bucket_cors_configuration",
	doc:  "Which web pages of other origins may use a bucket.",
	schema: tfkit.Schema{
		"cors_rule": tfkit.ListBlock("The first rule that fits a request counts.", tfkit.Schema{
			"id":              tfkit.Int("A number for the rule.").Optional(),
			"allowed_origins": tfkit.Set("Such as `https://example.com`.", tfkit.String("")).Required().Items(1, 0),
			"allowed_methods": tfkit.Set("`GET`, `PUT`, `HEAD`, `POST` or `DELETE`.",
				tfkit.String("").Check(tfkit.OneOf("GET", "PUT", "HEAD", "POST", "DELETE"))).Required().Items(1, 0),
			"allowed_headers": tfkit.Set("The headers that a request may have.", tfkit.String("")).Optional(),
			"expose_headers":  tfkit.Set("The headers of an answer that a page may read.", tfkit.String("")).Optional(),
			"max_age_seconds": tfkit.Int("How long a browser may remember the rule.").Optional().
				Check(tfkit.Between(0, 1<<31-1)),
		}).Items(1, 0),
	},
	api:      storage.CORS,
	document: func(plan tfkit.Object) []types.CORSRule { return lists.Each(plan.Objects("cors_rule"), corsRule) },
	attributes: func(live []types.CORSRule, _ tfkit.Object) tfkit.Object {
		return tfkit.Object{"cors_rule": lists.Each(live, corsRuleAttributes)}
	},
}

func corsRule(o tfkit.Object) types.CORSRule {
	return types.CORSRule{
		ID: textOf(o, "id"), AllowedOrigins: o.Strings("allowed_origins"), AllowedMethods: o.Strings("allowed_methods"),
		AllowedHeaders: o.Strings("allowed_headers"), ExposeHeaders: o.Strings("expose_headers"),
		MaxAgeSeconds: numberOf(o, "max_age_seconds"),
	}
}

func corsRuleAttributes(rule types.CORSRule) tfkit.Object {
	attributes := tfkit.Object{
		"id": nil, "allowed_origins": rule.AllowedOrigins, "allowed_methods": rule.AllowedMethods,
		"allowed_headers": rule.AllowedHeaders, "expose_headers": rule.ExposeHeaders,
		"max_age_seconds": rule.MaxAgeSeconds,
	}
	// Other tools write ids that are no numbers, which the schema cannot hold.
	if id, err := strconv.Atoi(aws.ToString(rule.ID)); err == nil {
		attributes["id"] = id
	}
	return attributes
}
