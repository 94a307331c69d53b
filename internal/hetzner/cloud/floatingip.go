package cloud

import (
	"context"
	"fmt"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// FloatingIP is a floating IP as wanted. Its name may be empty.
type FloatingIP struct {
	Named
	Type, Location, Description string
	Protected                   bool
	// Server is left alone if nil; 0 unassigns.
	Server *int64
}

// SaveFloatingIP creates or updates a floating IP.
func (c *Client) SaveFloatingIP(ctx context.Context, want FloatingIP) (*schema.FloatingIP, error) {
	if id, isID := idOrName(want.Location).(int64); isID && want.ID == 0 {
		// The live API has been seen to refuse an id as text here; a name is always taken.
		home, err := c.Locations.Recall(ctx, id)
		if err != nil {
			return nil, converge.Needed(err)
		}
		want.Location = home.Name
	}
	server := Value(want.Server)
	body := fields{"type": want.Type}.with("description", want.Description).with("home_location", want.Location)
	if want.Location == "" {
		body["server"] = server
	}
	plain := want.fields()
	plain["description"] = want.Description
	return c.FloatingIPs.save(ctx, want.ID, creation[schema.FloatingIP]{
		name:   want.Name,
		labels: want.Labels,
		body:   body,
		shows:  fields{"type": want.Type, "description": want.Description},
		settle: c.FloatingIPs.settle,
		equal: func(live *schema.FloatingIP) bool {
			return want.Location == "" || Is(&live.HomeLocation, want.Location)
		},
	}, put[schema.FloatingIP](plain), when(want.Server != nil, c.float(server)),
		protect[schema.FloatingIP](want.Protected))
}

var unassignFloatingIP = setting[schema.FloatingIP]("unassign", nil, fields{"server": nil})

// float moves a floating IP to a server, or to none.
func (c *Client) float(server int64) step[schema.FloatingIP] {
	if server == 0 {
		return unassignFloatingIP
	}
	assign := setting[schema.FloatingIP]("assign", fields{"server": server}, fields{"server": server})
	return procedure[schema.FloatingIP]{done: assign.done,
		run: func(ctx context.Context, live *schema.FloatingIP) (*schema.FloatingIP, error) {
			moved, err := c.FloatingIPs.ensure(ctx, live, assign)
			if refused(err, "floating_ip_assigned") {
				// The specification has this refusal, though the live API moves the address with no gap.
				return c.FloatingIPs.ensure(ctx, live, unassignFloatingIP, assign)
			}
			return moved, err
		}}
}

// AssignFloatingIP moves a floating IP to a server, from wherever it is.
func (c *Client) AssignFloatingIP(ctx context.Context, id, server int64) (*schema.FloatingIP, error) {
	if other, twice := c.floated.LoadOrStore(id, server); twice && other != server {
		return nil,
			fmt.Errorf("two hcloud_floating_ip_assignment resources claim %s, "+
				"one for server %v and one for server %d: keep only one",
				c.FloatingIPs.Describe(ctx, id), other, server)
	}
	live, err := c.FloatingIPs.edit(ctx, id, c.float(server))
	return live, made(ctx, text(id), converge.Needed(err))
}

// UnassignFloatingIP frees a floating IP if it is still on the server.
func (c *Client) UnassignFloatingIP(ctx context.Context, id, server int64) error {
	_, err := c.FloatingIPs.edit(ctx, id, action[schema.FloatingIP]{
		name: "unassign", done: func(live *schema.FloatingIP) bool { return Value(live.Server) != server },
	})
	return err
}

// DeleteFloatingIP unassigns and deletes a floating IP.
func (c *Client) DeleteFloatingIP(ctx context.Context, id int64) error {
	assigned := func(err error) bool { return refused(err, "must_be_unassigned") }
	return c.FloatingIPs.hold(ctx, id, func(ctx context.Context) error {
		return c.FloatingIPs.removeWhenFree(ctx, id, assigned,
			func(ctx context.Context, live *schema.FloatingIP) ([]string, error) {
				_, err := c.FloatingIPs.ensure(ctx, live, unassignFloatingIP)
				return nil, err
			})
	})
}
