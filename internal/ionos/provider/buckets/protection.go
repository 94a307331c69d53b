package buckets

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var accessBlock = setting[storage.AccessBlock]{
	name: "s3_bucket_public_access_block",
	doc:  "Keeps a bucket from being opened to anyone.",
	schema: tfkit.Schema{
		"block_public_acls":       tfkit.Bool("Refuses new public ACLs.").Default(false),
		"ignore_public_acls":      tfkit.Bool("Disregards public ACLs.").Default(false),
		"block_public_policy":     tfkit.Bool("Refuses a new public policy.").Default(false),
		"restrict_public_buckets": tfkit.Bool("Disregards a public policy.").Default(false),
	},
	api: storage.PublicAccessBlock,
	document: func(plan tfkit.Object) storage.AccessBlock {
		return storage.AccessBlock{
			BlockPublicAcls:       new(plan.Bool("block_public_acls")),
			IgnorePublicAcls:      new(plan.Bool("ignore_public_acls")),
			BlockPublicPolicy:     new(plan.Bool("block_public_policy")),
			RestrictPublicBuckets: new(plan.Bool("restrict_public_buckets")),
		}
	},
	attributes: func(live storage.AccessBlock, _ tfkit.Object) tfkit.Object {
		return tfkit.Object{
			"block_public_acls":       aws.ToBool(live.BlockPublicAcls),
			"ignore_public_acls":      aws.ToBool(live.IgnorePublicAcls),
			"block_public_policy":     aws.ToBool(live.BlockPublicPolicy),
			"restrict_public_buckets": aws.ToBool(live.RestrictPublicBuckets),
		}
	},
}

var encryption = setting[storage.EncryptionRules]{
	name: "s3_bucket_server_side_encryption_configuration",
	doc:  "Encrypts a bucket's new objects.",
	schema: tfkit.Schema{
		"rule": tfkit.SetBlock("The rule.", tfkit.Schema{
			"apply_server_side_encryption_by_default": tfkit.SingleBlock("How to encrypt.", tfkit.Schema{
				"sse_algorithm": tfkit.String("`AES256`.").Required().Check(tfkit.OneOf("AES256")),
			}),
		}).Items(1, 0),
	},
	api: storage.Encryption,
	document: func(plan tfkit.Object) storage.EncryptionRules {
		return storage.EncryptionRules{Rules: lists.Each(plan.Objects("rule"), encryptionRule)}
	},
	attributes: func(live storage.EncryptionRules, _ tfkit.Object) tfkit.Object {
		return tfkit.Object{"rule": lists.Each(live.Rules, encryptionRuleAttributes)}
	},
}

func encryptionRule(o tfkit.Object) (rule types.ServerSideEncryptionRule) {
	if how := o.Object("apply_server_side_encryption_by_default"); how != nil {
		rule.ApplyServerSideEncryptionByDefault = &types.ServerSideEncryptionByDefault{
			SSEAlgorithm: types.ServerSideEncryption(how.String("sse_algorithm")),
		}
	}
	return rule
}

func encryptionRuleAttributes(rule types.ServerSideEncryptionRule) tfkit.Object {
	var how tfkit.Object
	if usual := rule.ApplyServerSideEncryptionByDefault; usual != nil {
		how = tfkit.Object{"sse_algorithm": usual.SSEAlgorithm}
	}
	return tfkit.Object{"apply_server_side_encryption_by_default": how}
}
