package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// Bucket is a bucket with what belongs to its own resource.
type Bucket struct {
	Name, Region string
	LocksObjects bool
	Tags         map[string]string
}

// location asks this region's host where a bucket is.
func (r *region) location(ctx context.Context, bucket string) (string, error) {
	output, err := plain(r.s3.GetBucketLocation(ctx, &s3.GetBucketLocationInput{Bucket: &bucket}))
	if err != nil {
		return "", err
	}
	// The oldest region has a second name. One that is not known is taken for the region that answered.
	host := Host(string(output.LocationConstraint))
	if host == Host(r.name) {
		return r.name, nil
	}
	return cmp.Or(lists.First(Regions, func(name string) bool { return Host(name) == host }), r.name), nil
}

// Locate returns a bucket's region, and keeps it for the run. The bucket is gone only if all say so.
func (c *Client) Locate(ctx context.Context, bucket string) (string, error) {
	return c.homes.Get(ctx, bucket, func(ctx context.Context) (string, error) {
		home, err := c.search(ctx, bucket, c.likelyRegions())
		if !converge.Gone(err) {
			return home, err
		}
		// Keys that the older regions refuse have no bucket there.
		if home, failed := c.search(ctx, bucket, UserRegions); !errors.Is(failed, converge.ErrNoAccess) {
			return home, failed
		}
		return "", err
	})
}

func (c *Client) likelyRegions() []string {
	first := cmp.Or(c.settings.Region, ContractRegions[0])
	return append([]string{first}, lists.Without(ContractRegions, first)...)
}

func (c *Client) search(ctx context.Context, bucket string, regions []string) (string, error) {
	var denied error
	for _, name := range regions {
		r, err := c.in(ctx, name)
		if err != nil {
			return "", err
		}
		home, err := r.location(ctx, bucket)
		switch {
		case hasCode(err, "AccessDenied", "PermanentRedirect", "AuthorizationHeaderMalformed"): // It may be elsewhere.
			denied = cmp.Or(denied, err)
		case !converge.Gone(err):
			return home, err
		}
	}
	return "", cmp.Or(denied, fmt.Errorf("the bucket %q was %w", bucket, converge.ErrNotFound))
}

// home returns the API of a bucket's region.
func (c *Client) home(ctx context.Context, bucket string) (*region, error) {
	name, err := c.Locate(ctx, bucket)
	if err != nil {
		return nil, err
	}
	return c.in(ctx, name)
}

// locateNear is [Client.Locate] for a bucket that is expected in a region, and that is asked for anew.
func (c *Client) locateNear(ctx context.Context, bucket, expected string) (*region, error) {
	regions := ContractRegions
	if slices.Contains(UserRegions, expected) {
		regions = UserRegions
	}
	home, err := c.search(ctx, bucket, append([]string{expected}, lists.Without(regions, expected)...))
	if err != nil {
		return nil, err
	}
	c.homes.Put(bucket, home)
	return c.in(ctx, home)
}

// Bucket reads a bucket that is expected in a region.
func (c *Client) Bucket(ctx context.Context, name, region string) (*Bucket, error) {
	r, err := c.locateNear(ctx, name, region)
	if err != nil {
		return nil, err
	}
	lock, err := ObjectLock.find(ctx, r, name)
	if err != nil {
		return nil, err
	}
	tags, err := bucketTags.find(ctx, r, name)
	return &Bucket{
		Name: name, Region: r.name, Tags: valueOf(tags),
		LocksObjects: valueOf(lock).ObjectLockEnabled == types.ObjectLockEnabledEnabled,
	}, err
}

// Buckets lists those of some regions, with only their names and regions.
func (c *Client) Buckets(ctx context.Context, regions []string) ([]Bucket, error) {
	found := map[string]Bucket{}
	for _, name := range regions {
		r, err := c.in(ctx, name)
		if err != nil {
			return nil, err
		}
		created, err := r.creationTimes(ctx)
		if err != nil {
			return nil, err
		}
		// A host may also list the buckets of other regions.
		for _, bucket := range lists.Without(slices.Sorted(maps.Keys(created)), slices.Collect(maps.Keys(found))...) {
			home, err := c.locateNear(ctx, bucket, name)
			if converge.UnlessGone(err) != nil {
				return nil, err
			} else if err == nil && slices.Contains(regions, home.name) {
				found[bucket] = Bucket{Name: bucket, Region: home.name}
			}
		}
	}
	return lists.Each(slices.Sorted(maps.Keys(found)), func(name string) Bucket { return found[name] }), nil
}

func (r *region) creationTimes(ctx context.Context) (map[string]time.Time, error) {
	created := map[string]time.Time{}
	for pages := s3.NewListBucketsPaginator(r.s3, &s3.ListBucketsInput{}); pages.HasMorePages(); {
		page, err := plain(pages.NextPage(ctx))
		if err != nil {
			return nil, err
		}
		for _, bucket := range page.Buckets {
			created[aws.ToString(bucket.Name)] = aws.ToTime(bucket.CreationDate)
		}
	}
	return created, nil
}

// CreateBucket makes a bucket. One that exists already is [converge.Unmanaged].
func (c *Client) CreateBucket(ctx context.Context, want Bucket) error {
	r, err := c.in(ctx, want.Region)
	if err != nil {
		return err
	}
	// Of two resources with one name, the second then finds the first one's bucket.
	err = c.names.Hold(ctx, func(ctx context.Context) error { return r.createBucket(ctx, want) }, "bucket "+want.Name)
	if err != nil {
		return err
	}
	if c.homes.Put(want.Name, want.Region); len(want.Tags) == 0 {
		return nil
	}
	return c.TagBucket(ctx, want)
}

func (r *region) createBucket(ctx context.Context, want Bucket) error {
	taken := func(home string) error {
		return &converge.Unmanaged{
			Description: fmt.Sprintf("a bucket named %q exists already", want.Name), ImportID: home + ":" + want.Name,
		}
	}
	// Some S3 servers answer a second create of one's own bucket with a success. Any refusal is left to the create.
	if home, err := r.location(ctx, want.Name); err == nil {
		return taken(home)
	} else if !hasStatus(err, http.StatusNotFound, http.StatusForbidden, http.StatusMovedPermanently) {
		return err
	}
	sent, unanswered := time.Now(), false
	err := r.runtime.Write(ctx, converge.Write{Send: func(ctx context.Context) error {
		err := failure(r.s3.CreateBucket(ctx, &s3.CreateBucketInput{
			Bucket: &want.Name, ObjectLockEnabledForBucket: optional(want.LocksObjects),
			CreateBucketConfiguration: &types.CreateBucketConfiguration{
				LocationConstraint: types.BucketLocationConstraint(want.Region),
			},
		}))
		unanswered = unanswered || errors.As(err, new(*converge.Unanswered))
		return err
	}})
	owned := hasCode(err, "BucketAlreadyOwnedByYou")
	switch {
	case owned && !unanswered:
		return taken(r.name)
	case err == nil:
		converge.Created(ctx, want.Name)
	case !owned && (!unanswered || ctx.Err() == nil):
		return err
	}
	// After an interrupt, a bucket that does not show yet would drop out of the state.
	ctx, cancel := converge.Linger(ctx)
	defer cancel()
	if unseen := r.awaitBucket(ctx, want.Name, true); unseen != nil || err == nil {
		return unseen
	}
	if ours, err := r.madeSince(ctx, want, sent); !ours {
		return cmp.Or(err, taken(r.name))
	}
	converge.Created(ctx, want.Name)
	return nil
}

// madeSince reports whether a bucket is the one that a create with no answer has made.
func (r *region) madeSince(ctx context.Context, want Bucket, sent time.Time) (bool, error) {
	created, err := r.creationTimes(ctx)
	if err != nil || !r.runtime.DatedSince(created[want.Name], sent) {
		return false, err
	}
	lock, err := ObjectLock.find(ctx, r, want.Name)
	return err == nil && (lock != nil) == want.LocksObjects, err
}

func (r *region) awaitBucket(ctx context.Context, name string, exists bool) error {
	goal := map[bool]string{true: "appear", false: "disappear"}[exists]
	return r.runtime.Until(ctx, fmt.Sprintf("the bucket %q to %s", name, goal), converge.VisibleLimit,
		func(ctx context.Context) (bool, error) {
			_, err := r.location(ctx, name)
			return exists && err == nil || !exists && converge.Gone(err), converge.UnlessGone(err)
		})
}

// TagBucket replaces a bucket's tags.
func (c *Client) TagBucket(ctx context.Context, want Bucket) error {
	if _, met := c.homes.Peek(want.Name); !met {
		if _, err := c.locateNear(ctx, want.Name, want.Region); err != nil {
			return converge.Needed(err)
		}
	}
	if len(want.Tags) == 0 {
		return bucketTags.Delete(ctx, c, want.Name)
	}
	_, _, err := bucketTags.Save(ctx, c, want.Name, want.Tags, func(live map[string]string) bool {
		return maps.Equal(live, want.Tags)
	})
	return err
}

// DeleteBucket deletes an empty bucket. With force, it empties the bucket first.
func (c *Client) DeleteBucket(ctx context.Context, name, region string, force bool) error {
	r, err := c.locateNear(ctx, name, region)
	if err != nil {
		return err
	}
	if r.name != region {
		return fmt.Errorf("the bucket of that name is in %s now, not in %s: plan again", r.name, region)
	}
	advice := "The bucket is not empty: delete its objects and their versions, or apply force_destroy = true first"
	if force {
		advice = "Something keeps writing to the bucket: stop that, then run again"
	}
	err = r.runtime.Unblock(ctx, advice, func(ctx context.Context) ([]string, error) {
		err := r.deleteIfEmpty(ctx, name)
		if force && hasCode(err, "BucketNotEmpty") {
			if err = r.deleteVersions(ctx, name, "", Removal{Force: true}); err == nil {
				err = r.deleteIfEmpty(ctx, name)
			}
		}
		if hasCode(err, "BucketNotEmpty") {
			return r.contents(ctx, name)
		}
		return nil, converge.UnlessGone(err)
	})
	if err != nil {
		return err
	}
	return r.awaitBucket(ctx, name, false)
}

func (r *region) deleteIfEmpty(ctx context.Context, name string) error {
	return r.repeat(ctx, func(ctx context.Context) error {
		return failure(r.s3.DeleteBucket(ctx, &s3.DeleteBucketInput{Bucket: &name}))
	})
}

// repeat sends a write that does no harm if it arrives twice.
func (r *region) repeat(ctx context.Context, send func(context.Context) error) error {
	return r.runtime.Write(ctx, converge.Write{Send: send})
}

// valueOf is the zero value for nil.
func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
