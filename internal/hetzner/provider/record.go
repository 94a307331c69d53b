package provider

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func recordResource() resource {
	shown := func(own object, set *schema.ZoneRRSet, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		if live := cloud.Record(set, own.String("value")); live != nil {
			return object{"comment": live.Comment}, nil
		}
		return nil, converge.ErrNotFound
	}
	identity := []string{"zone", "name", "type", "value"}
	return resource{
		Name: "zone_record", Doc: "One record of an RRSet whose other records are managed elsewhere.", Identity: identity, Import: importParts(identity...),
		Schema: rrsetKeySchema.With(tfkit.Schema{"value": recordValue.Replaces(), "comment": recordComment.Reverts("")}),
		Plan: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
			if change.Changed("value") {
				checkRecord(change, "value", change.String("value"))
			}
			return planZoneReference(ctx, c, change)
		},
		Create: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			set, err := c.AddRecord(ctx, rrsetKey(change.Object), record(change.Object))
			return shown(change.Object, set, err)
		},
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			set, err := c.FindRRSet(ctx, rrsetKey(state.Object))
			return shown(state.Object, set, err)
		},
		Update: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			set, err := c.CommentRecord(ctx, rrsetKey(change.Object), record(change.Object))
			return shown(change.Object, set, err)
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.RemoveRecord(ctx, rrsetKey(state.Object), state.String("value"))
		},
		Orphans: func(_ context.Context, _ *cloud.Client, planned object) ([]string, error) {
			return candidate(planned, rrsetKey(planned).String()+"/"+planned.String("value"), identity...)
		},
	}
}
