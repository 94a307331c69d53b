package provider

import (
	"context"
	"slices"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var (
	flowLogFields = fields{
		"id":        aside(tfkit.String("The flow log's id.")),
		"name":      nameField,
		"bucket":    text("The existing bucket to write to.").required(),
		"action":    choice("Which traffic to log.", "ACCEPTED", "REJECTED", "ALL").required(),
		"direction": choice("In which direction.", "INGRESS", "EGRESS", "BIDIRECTIONAL").required(),
	}
	flowLogField = aside(block("Logs traffic to object storage. "+
		"To remove it, or to change more than its name, a NIC or network load balancer is replaced.",
		flowLogFields).attr)
)

// flowLogOf is the flow log that a block stands for: the one it had, or else the oldest.
func flowLogOf(live cloud.Entity, known object) (cloud.Entity, bool) {
	if log, found := live.Child("flowlogs", given(known.Object("flowlog"), "id")); found {
		return log, true
	}
	if logs := live.Children("flowlogs"); len(logs) > 0 {
		return logs[0], true
	}
	return cloud.Entity{}, false
}

// planFlowLog replaces a NIC or a network load balancer for what the API cannot do to its flow log: all but a new name.
func planFlowLog(change *tfkit.Change) {
	had, has := change.Prior.Object("flowlog"), change.Object.Object("flowlog")
	differs := func(name string) bool { return had[name] != has[name] }
	if had != nil && slices.ContainsFunc([]string{"bucket", "action", "direction"}, differs) {
		change.Replace("flowlog")
	}
}

var flowLogPart = part{
	read: func(_ context.Context, _ at, live cloud.Entity, known object) (object, error) {
		if log, found := flowLogOf(live, known); found {
			return object{"flowlog": []object{flowLogFields.entity(log)}}, nil
		}
		return object{"flowlog": []object{}}, nil
	},
	write: func(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error) {
		if !change.Changed("flowlog") {
			return false, nil
		}
		log, found := flowLogOf(live, change.Prior)
		var err error
		switch wanted := change.Object.Object("flowlog"); {
		case wanted == nil && found:
			err = here.Delete(ctx, here.Below("flowlogs", log.ID).Path)
		case found:
			_, err = here.Update(ctx, here.Below("flowlogs", log.ID), flowLogFields.encode(wanted, inUpdate))
		case wanted != nil:
			_, err = here.createPart(ctx, "flowlogs", flowLogFields.encode(wanted, inCreate))
		}
		return true, err
	},
}
