package networks

import (
	"context"
	"slices"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

var (
	FlowLogFields = kit.Fields{
		"id":        kit.Aside(tfkit.String("The flow log's id.")),
		"name":      kit.NameField,
		"bucket":    kit.Text("The existing bucket to write to.").Required().RefersTo(kit.BucketTypes...),
		"action":    kit.Choice("Which traffic to log.", "ACCEPTED", "REJECTED", "ALL").Required(),
		"direction": kit.Choice("In which direction.", "INGRESS", "EGRESS", "BIDIRECTIONAL").Required(),
	}
	FlowLogField = kit.Aside(kit.Block("Logs traffic to object storage. "+
		"To remove it, or to change more than its name, a NIC or network load balancer is replaced.",
		FlowLogFields).Attr)
)

// flowLogOf is the flow log that a block stands for: the one it had, or else the oldest.
func flowLogOf(live cloud.Entity, known tfkit.Object) (cloud.Entity, bool) {
	if log, found := live.Child("flowlogs", kit.TextAt(known.Object("flowlog"), "id")); found {
		return log, true
	}
	if logs := live.Children("flowlogs"); len(logs) > 0 {
		return logs[0], true
	}
	return cloud.Entity{}, false
}

// PlanFlowLog replaces a NIC or a network load balancer for what the API cannot do to its flow log: all but a new name.
func PlanFlowLog(change *tfkit.Change) {
	had, has := change.Prior.Object("flowlog"), change.Object.Object("flowlog")
	differs := func(name string) bool { return had[name] != has[name] }
	if had != nil && slices.ContainsFunc([]string{"bucket", "action", "direction"}, differs) {
		change.Replace("flowlog")
	}
}

// FlowLogPart is the flowlog block.
var FlowLogPart = kit.Part{Read: readFlowLog, Write: writeFlowLog}

func readFlowLog(_ context.Context, _ kit.Place, live cloud.Entity, known tfkit.Object) (tfkit.Object, error) {
	if log, found := flowLogOf(live, known); found {
		return tfkit.Object{"flowlog": []tfkit.Object{FlowLogFields.Entity(log)}}, nil
	}
	return tfkit.Object{"flowlog": []tfkit.Object{}}, nil
}

func writeFlowLog(ctx context.Context, here kit.Place, live cloud.Entity, change *tfkit.Change) (bool, error) {
	if !change.Changed("flowlog") {
		return false, nil
	}
	log, found := flowLogOf(live, change.Prior)
	var err error
	switch wanted := change.Object.Object("flowlog"); {
	case wanted == nil && found:
		err = here.Delete(ctx, here.Below("flowlogs", log.ID).Path)
	case found:
		_, err = here.Update(ctx, here.Below("flowlogs", log.ID), FlowLogFields.Encode(wanted, kit.InUpdate))
	case wanted != nil:
		_, err = here.CreatePart(ctx, "flowlogs", FlowLogFields.Encode(wanted, kit.InCreate))
	}
	return true, err
}
