package managed

import (
	"context"
	"fmt"
	"slices"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
)

// AwaitScaling waits for the actions that an autoscaling group has under way now, if any. The group is sound
// whatever becomes of them, so a failure only warns.
func (c *Client) AwaitScaling(ctx context.Context, group Ref) error {
	actions := Ref{Collection: Collection{Paging: Unpaged, Depth: 1}, In: group.Path() + "/actions"}
	status := func(action cloud.Entity) string { return action.Properties.String("actionStatus") }
	var awaited []string
	first := true
	return c.runtime.Until(ctx, "the group "+group.ID+" to scale", 0, func(ctx context.Context) (bool, error) {
		all, err := c.List(ctx, actions)
		if err != nil && ctx.Err() == nil {
			converge.Warn(ctx, "The group's scaling could not be followed", err.Error())
			return true, nil
		}
		var running []string
		for _, action := range all {
			switch followed := slices.Contains(awaited, action.ID); {
			case status(action) == "IN_PROGRESS" && (first || followed):
				running = append(running, action.ID)
			case status(action) == "FAILED" && followed:
				converge.Warn(ctx, "The group could not scale", fmt.Sprintf("Its action %s (%s) failed, so it may "+
					"have too few or too many servers.", action.ID, action.Properties.String("actionType")))
			}
		}
		awaited, first = running, false
		return err == nil && len(running) == 0, err
	})
}
