package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// Removal says how far the deletion of an object may go.
type Removal struct {
	// Force lifts legal holds and bypasses governance retention.
	Force bool
	// MayHide settles for a delete marker where a retention keeps the object's versions.
	MayHide bool
	MFA     string
}

// DeleteObject deletes every version of an object.
func (c *Client) DeleteObject(ctx context.Context, at Place, how Removal) error {
	r, err := c.home(ctx, at.Bucket)
	if err != nil {
		return err
	}
	err = r.deleteVersions(ctx, at.Bucket, at.Key, how)
	if _, refused := errors.AsType[*undeleted](err); refused && how.MayHide {
		return r.hide(ctx, at, err)
	}
	return err
}

// hide puts a delete marker over an object that is retained and has no legal hold.
func (r *region) hide(ctx context.Context, at Place, refusal error) error {
	live, err := r.peek(ctx, at)
	if err != nil && !converge.Gone(err) || err == nil && (live.Mode == "" || live.LegalHold == "ON") {
		return refusal
	}
	if err == nil {
		err = r.runtime.Write(ctx, converge.Write{
			Send: func(ctx context.Context) error {
				return failure(r.s3.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &at.Bucket, Key: &at.Key}))
			},
			Look: func(ctx context.Context) (bool, error) {
				_, err := r.peek(ctx, at)
				return converge.Gone(err), converge.UnlessGone(err)
			},
		})
	}
	if err = converge.UnlessGone(err); err == nil {
		converge.Warn(ctx, "A deleted object's versions are retained", fmt.Sprintf(
			"The bucket's object lock keeps versions of %s, so they stay behind a delete marker.", at))
	}
	return err
}

// undeleted is the error of a version that the API would not delete.
type undeleted struct {
	bucket string
	reason types.Error
	forced bool
}

func (e *undeleted) Error() string {
	text := fmt.Sprintf("the version %s of %s cannot be deleted (%s: %s)", aws.ToString(e.reason.VersionId),
		Place{Bucket: e.bucket, Key: aws.ToString(e.reason.Key)},
		aws.ToString(e.reason.Code), aws.ToString(e.reason.Message))
	if e.forced {
		return text + ". A retention in COMPLIANCE mode has to run out first"
	}
	return text + ". If it has a legal hold or a retention in GOVERNANCE mode, apply force_destroy = true first"
}

// versions lists a page of the versions and delete markers of one key, or of all if that is "".
func (r *region) versions(
	ctx context.Context, bucket, key string,
) (found []types.ObjectIdentifier, more bool, err error) {
	page, err := plain(r.s3.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{
		Bucket: &bucket, Prefix: optional(key),
	}))
	if err != nil {
		return nil, false, err
	}
	for _, version := range page.Versions {
		found = append(found, types.ObjectIdentifier{Key: version.Key, VersionId: version.VersionId})
	}
	for _, marker := range page.DeleteMarkers {
		found = append(found, types.ObjectIdentifier{Key: marker.Key, VersionId: marker.VersionId})
	}
	// A key comes before all that only begin with it.
	own := lists.Where(found, func(id types.ObjectIdentifier) bool { return key == "" || aws.ToString(id.Key) == key })
	return own, aws.ToBool(page.IsTruncated) && len(own) == len(found) && len(own) > 0, nil
}

// contents names what keeps a bucket from being deleted.
func (r *region) contents(ctx context.Context, bucket string) ([]string, error) {
	found, _, err := r.versions(ctx, bucket, "")
	keys := lists.Each(found, func(id types.ObjectIdentifier) string { return strconv.Quote(aws.ToString(id.Key)) })
	if len(keys) == 0 {
		keys = []string{"contents that are not listed"}
	}
	return slices.Compact(slices.Sorted(slices.Values(keys))), err
}

// deleteVersions deletes all of one key, or of all keys if that is "".
func (r *region) deleteVersions(ctx context.Context, bucket, key string, how Removal) error {
	for {
		found, more, err := r.versions(ctx, bucket, key)
		if err == nil && len(found) > 0 {
			err = r.deletePage(ctx, bucket, found, how)
		}
		if err != nil || !more {
			return err
		}
	}
}

// deletePage uses force step by step, and only on the versions that need it.
func (r *region) deletePage(ctx context.Context, bucket string, found []types.ObjectIdentifier, how Removal) error {
	refused, err := r.deleteBatch(ctx, bucket, found, how.MFA, false)
	if err == nil && len(refused) > 0 && how.Force {
		refused, err = r.deleteBatch(ctx, bucket, lists.Each(refused, identifier), how.MFA, true)
	}
	if err == nil && len(refused) > 0 && how.Force {
		for _, held := range refused {
			at := Place{Bucket: bucket, Key: aws.ToString(held.Key), Version: aws.ToString(held.VersionId)}
			if err := r.repeat(ctx, func(ctx context.Context) error { return r.hold(ctx, at, false) }); err != nil {
				return fmt.Errorf("lifting the legal hold of %s: %w", at, converge.Needed(err))
			}
		}
		refused, err = r.deleteBatch(ctx, bucket, lists.Each(refused, identifier), how.MFA, true)
	}
	if err == nil && len(refused) > 0 {
		return &undeleted{bucket, refused[0], how.Force}
	}
	return err
}

func identifier(refused types.Error) types.ObjectIdentifier {
	return types.ObjectIdentifier{Key: refused.Key, VersionId: refused.VersionId}
}

func (r *region) deleteBatch(
	ctx context.Context, bucket string, versions []types.ObjectIdentifier, mfa string, bypass bool,
) (refused []types.Error, err error) {
	err = r.repeat(ctx, func(ctx context.Context) error {
		output, err := plain(r.s3.DeleteObjects(ctx, &s3.DeleteObjectsInput{
			Bucket: &bucket, Delete: &types.Delete{Objects: versions, Quiet: new(true)},
			MFA: optional(mfa), BypassGovernanceRetention: optional(bypass),
		}))
		refused = valueOf(output).Errors
		return err
	})
	return refused, err
}
