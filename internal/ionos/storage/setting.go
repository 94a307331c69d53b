package storage

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// Setting is a document of type T that a bucket may have, and that is written whole.
type Setting[T any] struct {
	noun string
	// get may return nil for a bucket without it.
	get    func(ctx context.Context, api *s3.Client, bucket *string) (*T, error)
	put    func(ctx context.Context, api *s3.Client, bucket *string, document T) error
	delete func(ctx context.Context, api *s3.Client, bucket *string) error
}

// find returns nil if the bucket lacks the setting, and an error if there is no bucket.
func (s Setting[T]) find(ctx context.Context, r *region, bucket string) (*T, error) {
	document, err := s.get(ctx, r.s3, &bucket)
	if converge.Gone(err) && !hasCode(err, "NoSuchBucket") {
		return nil, nil
	}
	return document, err
}

// Get returns [converge.ErrNotFound] if the bucket is gone or lacks the setting.
func (s Setting[T]) Get(ctx context.Context, c *Client, bucket string) (document T, err error) {
	r, err := c.home(ctx, bucket)
	if err != nil {
		return document, err
	}
	live, err := s.find(ctx, r, bucket)
	if err == nil && live == nil {
		err = fmt.Errorf("the %s of the bucket %q was %w", s.noun, bucket, converge.ErrNotFound)
	}
	return valueOf(live), err
}

// Save writes the setting unless the bucket shows it already. It returns what was there before, and what
// reads back. That is nil, with a warning, if the write was accepted and the read failed.
func (s Setting[T]) Save(
	ctx context.Context, c *Client, bucket string, want T, shows func(live T) bool,
) (before, after *T, err error) {
	r, err := c.home(ctx, bucket)
	if err == nil {
		before, err = s.find(ctx, r, bucket)
	}
	if err != nil || before != nil && shows(*before) {
		return before, before, converge.Needed(err)
	}
	err = r.repeat(ctx, func(ctx context.Context) error { return s.put(ctx, r.s3, &bucket, want) })
	if err != nil {
		return before, nil, converge.Needed(err)
	}
	// Any change counts, since the API may have reworded the document.
	after, err = s.await(ctx, r, bucket, func(live *T) bool { return live != nil && !reflect.DeepEqual(live, before) })
	if err != nil {
		warnUnread(ctx, fmt.Sprintf("the %s of the bucket %q", s.noun, bucket), err)
		return before, nil, nil
	}
	return before, after, nil
}

// warnUnread does not fail, since an error would taint what the API has accepted.
func warnUnread(ctx context.Context, what string, err error) {
	converge.Warn(ctx, "A change was accepted, but not seen", fmt.Sprintf(
		"The API accepted %s, but it could not be read back: %v. The next plan shows any difference.", what, err))
}

func (s Setting[T]) await(ctx context.Context, r *region, bucket string, done func(*T) bool) (live *T, err error) {
	// After an interrupt, the next plan should not read what was there before.
	ctx, cancel := converge.Linger(ctx)
	defer cancel()
	err = r.runtime.Until(ctx, fmt.Sprintf("the change to the %s of the bucket %q to show", s.noun, bucket),
		converge.VisibleLimit, func(ctx context.Context) (_ bool, err error) {
			live, err = s.find(ctx, r, bucket)
			return err == nil && done(live), err
		})
	return live, err
}

// Delete takes the setting away.
func (s Setting[T]) Delete(ctx context.Context, c *Client, bucket string) error {
	r, err := c.home(ctx, bucket)
	if err != nil {
		return err
	}
	err = r.repeat(ctx, func(ctx context.Context) error { return s.delete(ctx, r.s3, &bucket) })
	if err == nil {
		_, err = s.await(ctx, r, bucket, func(live *T) bool { return live == nil })
	}
	return converge.UnlessGone(err)
}

// SuspendVersioning is as far as versioning can be undone. A bucket with object lock keeps it.
func (c *Client) SuspendVersioning(ctx context.Context, bucket string) error {
	r, err := c.home(ctx, bucket)
	if err != nil {
		return err
	}
	if lock, err := ObjectLock.find(ctx, r, bucket); lock != nil || err != nil {
		return err
	}
	suspended := types.VersioningConfiguration{Status: types.BucketVersioningStatusSuspended}
	_, _, err = Versioning.Save(ctx, c, bucket, suspended, func(live types.VersioningConfiguration) bool {
		return live.Status == suspended.Status
	})
	return err
}

// part takes a document out of a call's output.
func part[O, T any](output *O, err error, take func(*O) *T) (*T, error) {
	if _, err = plain(output, err); err != nil {
		return nil, err
	}
	return take(output), nil
}

func tagMap(tags []types.Tag) map[string]string {
	byKey := map[string]string{}
	for _, tag := range tags {
		byKey[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return byKey
}

func tagging(tags map[string]string) *types.Tagging {
	return &types.Tagging{TagSet: lists.Each(slices.Sorted(maps.Keys(tags)), func(key string) types.Tag {
		return types.Tag{Key: &key, Value: new(tags[key])}
	})}
}
