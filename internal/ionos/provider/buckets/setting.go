package buckets

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/tfkit"
)

// setting is a resource that stands for one document of a bucket.
type setting[T any] struct {
	name, doc string
	// schema lacks the bucket.
	schema tfkit.Schema
	api    storage.Setting[T]
	// document maps a plan, and attributes maps back. Own is the plan or the state, for its spelling.
	document   func(plan tfkit.Object) T
	attributes func(live T, own tfkit.Object) tfkit.Object
	plan       func(*tfkit.Change)
	// usual tells a document that a bucket may have although nobody wrote it.
	usual func(T) bool
}

func (s setting[T]) resource() kit.Resource {
	id := tfkit.IDForm("$bucket")
	return kit.Resource{
		Name:     s.name,
		Doc:      s.doc,
		Schema:   s.schema.With(tfkit.Schema{"bucket": inBucket}),
		Read:     withClient(s.read),
		Create:   withClient(s.save),
		Update:   withClient(s.save),
		Delete:   deleting(s.delete),
		Plan:     planning(s.plan),
		Link:     &tfkit.Link{Key: func(o tfkit.Object) string { return id(o.String) }},
		Import:   importSetting,
		ImportID: id,
		List:     listing(storage.ContractRegions, s.list),
		Orphans:  orphanAt(id, "bucket"),
	}
}

func (s setting[T]) read(ctx context.Context, c *storage.Client, state *tfkit.State) (tfkit.Object, error) {
	live, err := s.api.Get(ctx, c, state.String("bucket"))
	if err != nil {
		return nil, err
	}
	return s.attributes(live, state.Object), nil
}

func (s setting[T]) save(ctx context.Context, c *storage.Client, change *tfkit.Change) (tfkit.Object, error) {
	bucket := change.String("bucket")
	planned := func(live T) bool { return shows(change, s.attributes(live, change.Object)) }
	before, after, err := s.api.Save(ctx, c, bucket, s.document(change.Object), planned)
	if err != nil {
		return nil, err
	}
	if change.Creating() && before != nil && !planned(*before) && !s.isUsual(*before) {
		converge.Warn(ctx, "A bucket's setting was overwritten", fmt.Sprintf(
			"The bucket %q had another one of this kind, and can have only one. If a second resource manages it too, "+
				"the two will undo each other.", bucket))
	}
	if after == nil {
		return tfkit.Object{}, nil
	}
	return s.attributes(*after, change.Object), nil
}

func (s setting[T]) isUsual(live T) bool { return s.usual != nil && s.usual(live) }

func (s setting[T]) delete(ctx context.Context, c *storage.Client, state *tfkit.State) error {
	return s.api.Delete(ctx, c, state.String("bucket"))
}

func importSetting(_ context.Context, _ *access.Account, id string) (tfkit.Object, error) {
	if id == "" || strings.ContainsAny(id, ":/") {
		return nil, errors.New("the import id must be the bucket's name")
	}
	return tfkit.Object{"bucket": id}, nil
}

func (s setting[T]) list(ctx context.Context, c *storage.Client, b storage.Bucket) ([]tfkit.Object, error) {
	live, err := s.api.Get(ctx, c, b.Name)
	if err != nil || s.isUsual(live) {
		return nil, converge.UnlessGone(err)
	}
	return []tfkit.Object{{"bucket": b.Name}}, nil
}
