package dns

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// RecordResource declares hcloud_zone_record.
func RecordResource() kit.Resource {
	return kit.Resource{
		Name:       "zone_record",
		Doc:        "One record of an RRSet whose other records are managed elsewhere.",
		Schema:     recordSchema,
		Read:       readRecord,
		Create:     createRecord,
		Update:     updateRecord,
		Delete:     deleteRecord,
		Plan:       planRecord,
		Import:     importRecord,
		ImportID:   tfkit.IDForm("$zone/$name/$type/$value"),
		Identity:   recordIdentity,
		List:       listRecords,
		Orphans:    recordOrphans,
		ExportedAs: "hcloud_zone_rrset",
	}
}

var recordSchema = rrsetKeySchema.With(tfkit.Schema{
	"value":   recordValue.Replaces(),
	"comment": recordComment.Reverts(""),
})

var recordIdentity = []string{"zone", "name", "type", "value"}

func shownRecord(own tfkit.Object, set *schema.ZoneRRSet, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	if live := cloud.Record(set, own.String("value")); live != nil {
		return tfkit.Object{"comment": live.Comment}, nil
	}
	return nil, converge.ErrNotFound
}

func readRecord(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	set, err := c.FindRRSet(ctx, rrsetKey(state.Object))
	return shownRecord(state.Object, set, err)
}

func createRecord(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	set, err := c.AddRecord(ctx, rrsetKey(change.Object), record(change.Object))
	return shownRecord(change.Object, set, err)
}

func updateRecord(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	set, err := c.CommentRecord(ctx, rrsetKey(change.Object), record(change.Object))
	return shownRecord(change.Object, set, err)
}

func deleteRecord(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.RemoveRecord(ctx, rrsetKey(state.Object), state.String("value"))
}

func planRecord(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Changed("value") {
		checkRecord(change, "value", change.String("value"))
	}
	return planZoneReference(ctx, c, change)
}

func importRecord(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	return kit.ImportParts(id, recordIdentity...)
}

func listRecords(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return listInZones(ctx, c, func(set *schema.ZoneRRSet) []tfkit.Object {
		return lists.Each(set.Records, func(live schema.ZoneRRSetRecord) tfkit.Object {
			return tfkit.Object{"name": set.Name, "type": set.Type, "value": live.Value, "comment": live.Comment}
		})
	})
}

func recordOrphans(_ context.Context, _ *cloud.Client, planned tfkit.Object) ([]string, error) {
	return kit.Candidate(planned, rrsetKey(planned).String()+"/"+planned.String("value"), recordIdentity...)
}
