package provider

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func floatingIPAssignmentResource() resource {
	shown := func(ip *schema.FloatingIP, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		if ip.Server == nil {
			return nil, converge.ErrNotFound
		}
		return object{"id": ip.ID, "floating_ip_id": ip.ID, "server_id": ip.Server}, nil
	}
	assign := func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
		return shown(c.AssignFloatingIP(ctx, change.Int("floating_ip_id"), change.Int("server_id")))
	}
	return resource{
		Name: "floating_ip_assignment", Doc: "The assignment of a floating IP to a server.",
		Link: linkOf("floating_ip_id", "server_id"),
		Schema: tfkit.Schema{
			"id": tfkit.String("The floating IP's id."), "floating_ip_id": parent("The floating IP's id."),
			"server_id": tfkit.Int("The server's id.").Required(),
		},
		Create: assign, Update: assign, Import: ownedBy("floating_ip_id"),
		Plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			if !change.Creating() && change.Changed("server_id") {
				warnOfMove(change, change.Prior.Int("server_id"))
			}
			return nil
		},
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			return shown(c.FloatingIPs.Find(ctx, state.Int("floating_ip_id")))
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.UnassignFloatingIP(ctx, state.Int("floating_ip_id"), state.Int("server_id"))
		},
	}
}
