package addresses

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// AssignmentResource declares hcloud_floating_ip_assignment.
func AssignmentResource() kit.Resource {
	return kit.Resource{
		Name:     "floating_ip_assignment",
		Doc:      "The assignment of a floating IP to a server.",
		Schema:   assignmentSchema,
		Read:     readAssignment,
		Create:   saveAssignment,
		Update:   saveAssignment,
		Delete:   deleteAssignment,
		Plan:     planAssignment,
		Link:     kit.LinkOf("floating_ip_id", "server_id"),
		Import:   importAssignment,
		ImportID: tfkit.IDForm("$floating_ip_id"),
		List:     listAssignments,
	}
}

var assignmentSchema = tfkit.Schema{
	"id":             tfkit.String("The floating IP's id."),
	"floating_ip_id": kit.Parent("The floating IP's id.", "hcloud_floating_ip"),
	"server_id":      tfkit.Int("The server's id.").Required().RefersTo("hcloud_server"),
}

func showAssignment(ip *schema.FloatingIP) tfkit.Object {
	return tfkit.Object{"id": ip.ID, "floating_ip_id": ip.ID, "server_id": ip.Server}
}

func shownAssignment(ip *schema.FloatingIP, err error) (tfkit.Object, error) {
	switch {
	case err != nil:
		return nil, err
	case ip.Server == nil:
		return nil, converge.ErrNotFound
	default:
		return showAssignment(ip), nil
	}
}

func readAssignment(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	return shownAssignment(c.FloatingIPs.Find(ctx, state.Int("floating_ip_id")))
}

func saveAssignment(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return shownAssignment(c.AssignFloatingIP(ctx, change.Int("floating_ip_id"), change.Int("server_id")))
}

func deleteAssignment(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.UnassignFloatingIP(ctx, state.Int("floating_ip_id"), state.Int("server_id"))
}

func planAssignment(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	if !change.Creating() && change.Changed("server_id") {
		warnOfMove(change, change.Prior.Int("server_id"))
	}
	return nil
}

func importAssignment(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	return kit.ImportOwnedBy("floating_ip_id", id)
}

func listAssignments(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	all, err := c.FloatingIPs.Catalogue(ctx, nil)
	assigned := lists.Where(all, func(ip *schema.FloatingIP) bool { return ip.Server != nil })
	return lists.Each(assigned, showAssignment), err
}
