// Package buckets declares the resources and data sources of IONOS Object Storage.
package buckets

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/tfkit"
)

// Resources declares the buckets, their settings and their objects.
func Resources() []kit.Resource {
	return []kit.Resource{
		bucketResource(), userBucketResource(), objectResource(), copyResource(),
		policy.resource(), cors.resource(), lifecycleResource(), website.resource(),
		encryption.resource(), accessBlock.resource(), versioningResource(), objectLockResource(),
	}
}

// Sources declares the data sources.
func Sources() []kit.DataSource {
	return []kit.DataSource{bucketSource(), userBucketSource(), policySource(), objectSource(), objectsSource()}
}

// withClient turns a function of the storage client into one of the account, which may lack the keys.
func withClient[In, Out any](
	call func(context.Context, *storage.Client, In) (Out, error),
) func(context.Context, *access.Account, In) (Out, error) {
	return func(ctx context.Context, account *access.Account, in In) (out Out, err error) {
		c, err := account.Storage()
		if err != nil {
			return out, err
		}
		return call(ctx, c, in)
	}
}

// deleting is [withClient] for a resource's Delete.
func deleting(
	call func(context.Context, *storage.Client, *tfkit.State) error,
) func(context.Context, *access.Account, *tfkit.State) error {
	return func(ctx context.Context, account *access.Account, state *tfkit.State) error {
		c, err := account.Storage()
		if err != nil {
			return err
		}
		return call(ctx, c, state)
	}
}

// listing makes a resource's List out of what each bucket of some regions holds.
func listing(
	regions []string, within func(context.Context, *storage.Client, storage.Bucket) ([]tfkit.Object, error),
) func(context.Context, *access.Account) ([]tfkit.Object, error) {
	return func(ctx context.Context, account *access.Account) (all []tfkit.Object, err error) {
		c, err := account.Storage()
		if err != nil {
			return nil, err
		}
		found, err := c.Buckets(ctx, regions)
		for _, bucket := range found {
			objects, err := within(ctx, c, bucket)
			if err != nil {
				return nil, err
			}
			all = append(all, objects...)
		}
		return all, err
	}
}

// planning makes a resource's Plan out of rules that need no request. With no keys, it fails before anything is made.
func planning(rules func(*tfkit.Change)) func(context.Context, *access.Account, *tfkit.Change) error {
	return func(_ context.Context, account *access.Account, change *tfkit.Change) error {
		if rules != nil {
			rules(change)
		}
		_, err := account.Storage()
		return err
	}
}

// orphanAt offers the one object that a planned create names.
func orphanAt(
	id tfkit.ImportID, names ...string,
) func(context.Context, *access.Account, tfkit.Object) ([]string, error) {
	return func(_ context.Context, _ *access.Account, planned tfkit.Object) ([]string, error) {
		if !planned.Known(names...) {
			return nil, nil
		}
		return []string{id(planned.String)}, nil
	}
}

var (
	bucketName = tfkit.String("The bucket's name.").Required().Check(tfkit.Length(3, 63),
		tfkit.Matching(`^[^/:\s]+$`, "must be a name, with no slash, colon or space"))
	inBucket = bucketName.Replaces().RefersTo("ionoscloud_s3_bucket")
	tags     = tfkit.Map("Tags by key.", tfkit.String("")).Optional()
)

// text is an optional argument.
func text(doc string, checks ...tfkit.Check) tfkit.Attr {
	return tfkit.String(doc).Optional().Check(checks...)
}

func count(doc string) tfkit.Attr { return tfkit.Int(doc).Optional().Check(tfkit.Between(1, 1<<31-1)) }

func moment(doc string) tfkit.Attr {
	return text(doc, tfkit.Text(func(written string) error {
		if parseTime(written).IsZero() {
			return errors.New("must be a time such as 2030-01-02T03:04:05Z")
		}
		return nil
	})).Same(func(a, b string) bool { return parseTime(a).Equal(parseTime(b)) })
}

// parseTime gives the zero time for what is none. The API keeps whole seconds.
func parseTime(written string) time.Time {
	for _, layout := range []string{time.RFC3339, time.DateOnly, http.TimeFormat} {
		if parsed, err := time.Parse(layout, tfkit.Clean(written)); err == nil {
			return parsed.UTC().Truncate(time.Second)
		}
	}
	return time.Time{}
}

// textOf is nil for an argument that is not set, so that it is not sent.
func textOf(o tfkit.Object, name string) *string {
	if o.String(name) == "" {
		return nil
	}
	return new(o.String(name))
}

// numberOf is nil for an argument that is null.
func numberOf(o tfkit.Object, name string) *int32 {
	if o.Null(name) {
		return nil
	}
	return new(int32(o.Int(name)))
}

// shows reports whether all that was read is as planned.
func shows(change *tfkit.Change, live tfkit.Object) bool {
	for name := range live {
		if _, declared := change.Object[name]; declared && !change.Matches(live, name) {
			return false
		}
	}
	return true
}
