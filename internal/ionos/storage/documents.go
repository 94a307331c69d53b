package storage

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// Short names for the SDK's longest.
type (
	// AccessBlock is the document of [PublicAccessBlock].
	AccessBlock = types.PublicAccessBlockConfiguration
	// EncryptionRules is the document of [Encryption].
	EncryptionRules = types.ServerSideEncryptionConfiguration
)

// bucketTags are absent when there are none.
var bucketTags = Setting[map[string]string]{
	noun: "tags",
	get: func(ctx context.Context, api *s3.Client, bucket *string) (*map[string]string, error) {
		output, err := api.GetBucketTagging(ctx, &s3.GetBucketTaggingInput{Bucket: bucket})
		return part(output, err, func(o *s3.GetBucketTaggingOutput) *map[string]string {
			if len(o.TagSet) == 0 {
				return nil
			}
			return new(tagMap(o.TagSet))
		})
	},
	put: func(ctx context.Context, api *s3.Client, bucket *string, document map[string]string) error {
		return failure(api.PutBucketTagging(ctx, &s3.PutBucketTaggingInput{
			Bucket: bucket, Tagging: tagging(document),
		}))
	},
	delete: func(ctx context.Context, api *s3.Client, bucket *string) error {
		return failure(api.DeleteBucketTagging(ctx, &s3.DeleteBucketTaggingInput{Bucket: bucket}))
	},
}

// Policy says who may do what, in JSON.
var Policy = Setting[string]{
	noun: "policy",
	get: func(ctx context.Context, api *s3.Client, bucket *string) (*string, error) {
		output, err := api.GetBucketPolicy(ctx, &s3.GetBucketPolicyInput{Bucket: bucket})
		return part(output, err, func(o *s3.GetBucketPolicyOutput) *string {
			return o.Policy
		})
	},
	put: func(ctx context.Context, api *s3.Client, bucket *string, document string) error {
		return failure(api.PutBucketPolicy(ctx, &s3.PutBucketPolicyInput{
			Bucket: bucket, Policy: &document,
		}))
	},
	delete: func(ctx context.Context, api *s3.Client, bucket *string) error {
		return failure(api.DeleteBucketPolicy(ctx, &s3.DeleteBucketPolicyInput{Bucket: bucket}))
	},
}

// CORS says which web pages may read a bucket.
var CORS = Setting[[]types.CORSRule]{
	noun: "CORS configuration",
	get: func(ctx context.Context, api *s3.Client, bucket *string) (*[]types.CORSRule, error) {
		output, err := api.GetBucketCors(ctx, &s3.GetBucketCorsInput{Bucket: bucket})
		return part(output, err, func(o *s3.GetBucketCorsOutput) *[]types.CORSRule {
			return &o.CORSRules
		})
	},
	put: func(ctx context.Context, api *s3.Client, bucket *string, document []types.CORSRule) error {
		return failure(api.PutBucketCors(ctx, &s3.PutBucketCorsInput{
			Bucket: bucket, CORSConfiguration: &types.CORSConfiguration{CORSRules: document},
		}))
	},
	delete: func(ctx context.Context, api *s3.Client, bucket *string) error {
		return failure(api.DeleteBucketCors(ctx, &s3.DeleteBucketCorsInput{Bucket: bucket}))
	},
}

// Lifecycle says when objects expire.
var Lifecycle = Setting[[]types.LifecycleRule]{
	noun: "lifecycle configuration",
	get: func(ctx context.Context, api *s3.Client, bucket *string) (*[]types.LifecycleRule, error) {
		output, err := api.GetBucketLifecycleConfiguration(ctx,
			&s3.GetBucketLifecycleConfigurationInput{Bucket: bucket})
		return part(output, err, func(o *s3.GetBucketLifecycleConfigurationOutput) *[]types.LifecycleRule {
			return &o.Rules
		})
	},
	put: func(ctx context.Context, api *s3.Client, bucket *string, document []types.LifecycleRule) error {
		return failure(api.PutBucketLifecycleConfiguration(ctx, &s3.PutBucketLifecycleConfigurationInput{
			Bucket: bucket, LifecycleConfiguration: &types.BucketLifecycleConfiguration{Rules: document},
		}))
	},
	delete: func(ctx context.Context, api *s3.Client, bucket *string) error {
		return failure(api.DeleteBucketLifecycle(ctx, &s3.DeleteBucketLifecycleInput{Bucket: bucket}))
	},
}

// Encryption says how new objects are encrypted.
var Encryption = Setting[EncryptionRules]{
	noun: "encryption configuration",
	get: func(ctx context.Context, api *s3.Client, bucket *string) (*EncryptionRules, error) {
		output, err := api.GetBucketEncryption(ctx, &s3.GetBucketEncryptionInput{Bucket: bucket})
		return part(output, err, func(o *s3.GetBucketEncryptionOutput) *EncryptionRules {
			return o.ServerSideEncryptionConfiguration
		})
	},
	put: func(ctx context.Context, api *s3.Client, bucket *string, document EncryptionRules) error {
		return failure(api.PutBucketEncryption(ctx, &s3.PutBucketEncryptionInput{
			Bucket: bucket, ServerSideEncryptionConfiguration: &document,
		}))
	},
	delete: func(ctx context.Context, api *s3.Client, bucket *string) error {
		return failure(api.DeleteBucketEncryption(ctx, &s3.DeleteBucketEncryptionInput{Bucket: bucket}))
	},
}

// PublicAccessBlock keeps a bucket from being opened to anyone.
var PublicAccessBlock = Setting[AccessBlock]{
	noun: "public access block",
	get: func(ctx context.Context, api *s3.Client, bucket *string) (*AccessBlock, error) {
		output, err := api.GetPublicAccessBlock(ctx, &s3.GetPublicAccessBlockInput{Bucket: bucket})
		return part(output, err, func(o *s3.GetPublicAccessBlockOutput) *AccessBlock {
			return o.PublicAccessBlockConfiguration
		})
	},
	put: func(ctx context.Context, api *s3.Client, bucket *string, document AccessBlock) error {
		return failure(api.PutPublicAccessBlock(ctx, &s3.PutPublicAccessBlockInput{
			Bucket: bucket, PublicAccessBlockConfiguration: &document,
		}))
	},
	delete: func(ctx context.Context, api *s3.Client, bucket *string) error {
		return failure(api.DeletePublicAccessBlock(ctx, &s3.DeletePublicAccessBlockInput{Bucket: bucket}))
	},
}

// Website serves a bucket as web pages.
var Website = Setting[types.WebsiteConfiguration]{
	noun: "website configuration",
	get: func(ctx context.Context, api *s3.Client, bucket *string) (*types.WebsiteConfiguration, error) {
		output, err := api.GetBucketWebsite(ctx, &s3.GetBucketWebsiteInput{Bucket: bucket})
		return part(output, err, func(o *s3.GetBucketWebsiteOutput) *types.WebsiteConfiguration {
			return &types.WebsiteConfiguration{
				IndexDocument: o.IndexDocument, ErrorDocument: o.ErrorDocument,
				RedirectAllRequestsTo: o.RedirectAllRequestsTo, RoutingRules: o.RoutingRules,
			}
		})
	},
	put: func(ctx context.Context, api *s3.Client, bucket *string, document types.WebsiteConfiguration) error {
		return failure(api.PutBucketWebsite(ctx, &s3.PutBucketWebsiteInput{
			Bucket: bucket, WebsiteConfiguration: &document,
		}))
	},
	delete: func(ctx context.Context, api *s3.Client, bucket *string) error {
		return failure(api.DeleteBucketWebsite(ctx, &s3.DeleteBucketWebsiteInput{Bucket: bucket}))
	},
}

// ObjectLock holds the retention of new objects. It cannot be deleted.
var ObjectLock = Setting[types.ObjectLockConfiguration]{
	noun: "object lock configuration",
	get: func(ctx context.Context, api *s3.Client, bucket *string) (*types.ObjectLockConfiguration, error) {
		output, err := api.GetObjectLockConfiguration(ctx, &s3.GetObjectLockConfigurationInput{Bucket: bucket})
		return part(output, err, func(o *s3.GetObjectLockConfigurationOutput) *types.ObjectLockConfiguration {
			if o.ObjectLockConfiguration == nil || o.ObjectLockConfiguration.ObjectLockEnabled == "" {
				return nil
			}
			return o.ObjectLockConfiguration
		})
	},
	put: func(ctx context.Context, api *s3.Client, bucket *string, document types.ObjectLockConfiguration) error {
		return failure(api.PutObjectLockConfiguration(ctx, &s3.PutObjectLockConfigurationInput{
			Bucket: bucket, ObjectLockConfiguration: &document,
		}))
	},
}

// Versioning is absent until it is first set, and cannot be deleted.
var Versioning = Setting[types.VersioningConfiguration]{
	noun: "versioning",
	get: func(ctx context.Context, api *s3.Client, bucket *string) (*types.VersioningConfiguration, error) {
		output, err := api.GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: bucket})
		return part(output, err, func(o *s3.GetBucketVersioningOutput) *types.VersioningConfiguration {
			if o.Status == "" {
				return nil
			}
			return &types.VersioningConfiguration{Status: o.Status, MFADelete: types.MFADelete(o.MFADelete)}
		})
	},
	put: func(ctx context.Context, api *s3.Client, bucket *string, document types.VersioningConfiguration) error {
		return failure(api.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{
			Bucket: bucket, VersioningConfiguration: &document,
		}))
	},
}
