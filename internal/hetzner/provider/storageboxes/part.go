package storageboxes

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// boxPart is a kind of object that lives in a Storage Box.
type boxPart[T any] struct {
	kit.Kind[T]
	typeName string
	in       func(c *cloud.Client, box int64) *cloud.Collection[T]
	// resembles reports whether an object may be what a planned create made.
	resembles func(live *T, planned tfkit.Object) bool
}

func (p boxPart[T]) inBox(c *cloud.Client, o tfkit.Object) *cloud.Collection[T] {
	return p.in(c, o.Int("storage_box_id"))
}

func (p boxPart[T]) readPart(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	return p.Shown(p.inBox(c, state.Object).Find(ctx, state.Int("id")))
}

func (p boxPart[T]) deletePart(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return p.inBox(c, state.Object).Delete(ctx, state.Int("id"))
}

func importBoxPart(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	box, part, err := kit.SplitIDs(id, "/", "STORAGE_BOX_ID/ID")
	return tfkit.Object{"storage_box_id": box, "id": part}, err
}

func (p boxPart[T]) listParts(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return kit.ListWithin(ctx, c.StorageBoxes, func(box *schema.StorageBox) ([]tfkit.Object, error) {
		all, err := p.in(c, box.ID).Catalogue(ctx, nil)
		return lists.Each(all, p.Show), err
	})
}

func (p boxPart[T]) partOrphans(ctx context.Context, c *cloud.Client, planned tfkit.Object) ([]string, error) {
	if !planned.Known("storage_box_id") {
		return nil, nil
	}
	resembles := func(live *T) bool { return p.resembles(live, planned) }
	return kit.Lookalikes(ctx, p.inBox(c, planned), nil, planned, planned.String("storage_box_id")+"/", resembles)
}

func (p boxPart[T]) partSources(listed string, item tfkit.Schema, keys ...string) []kit.DataSource {
	box := tfkit.Schema{"storage_box_id": tfkit.Int("The Storage Box's id.").Required()}
	return kit.Lookups[T]{
		Kind: p.Kind, Name: p.typeName, Plural: p.typeName + "s", Listed: listed,
		Item: item, Keys: keys, One: box, Many: box, Within: p.inBox,
	}.DataSources()
}
