package cloud

import (
	"context"
	"fmt"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// PrimaryIP is a primary IP as wanted.
type PrimaryIP struct {
	Named
	Type, Location        string
	AutoDelete, Protected bool
	// Server is left alone if nil; 0 unassigns.
	Server *int64
}

// SavePrimaryIP creates or updates a primary IP. A server that it joins or leaves is stopped for that.
func (c *Client) SavePrimaryIP(ctx context.Context, want PrimaryIP) (*schema.PrimaryIP, error) {
	server := Value(want.Server)
	if want.ID == 0 && want.Location == "" {
		holder, err := c.Servers.Recall(ctx, server)
		if err != nil {
			return nil, converge.Needed(err)
		}
		want.Location = holder.Location.Name
	}
	autoDelete := func(on bool) step[schema.PrimaryIP] { return put[schema.PrimaryIP](fields{"auto_delete": on}) }
	protection := protect[schema.PrimaryIP](want.Protected)
	return c.PrimaryIPs.save(ctx, want.ID, creation[schema.PrimaryIP]{
		name: want.Name, labels: want.Labels,
		body:  fields{"type": want.Type, "location": want.Location, "auto_delete": want.AutoDelete},
		shows: fields{"type": want.Type, "assignee_id": nil},
		equal: func(live *schema.PrimaryIP) bool { return Is(&live.Location, want.Location) },
	},
		put[schema.PrimaryIP](want.fields()),
		when(want.Server != nil, procedure[schema.PrimaryIP]{done: heldBy(server),
			run: func(ctx context.Context, live *schema.PrimaryIP) (*schema.PrimaryIP, error) {
				return c.movePrimaryIP(ctx, live, server)
			}}),

		// The API protects only an address without auto_delete, but allows that again afterwards.
		procedure[schema.PrimaryIP]{done: protection.done,
			run: func(ctx context.Context, live *schema.PrimaryIP) (*schema.PrimaryIP, error) {
				return c.PrimaryIPs.ensure(ctx, live, when(want.Protected, autoDelete(false)), protection)
			}},
		autoDelete(want.AutoDelete),
	)
}

func heldBy(server int64) func(*schema.PrimaryIP) bool {
	return func(live *schema.PrimaryIP) bool { return Value(live.AssigneeID) == server }
}

func (c *Client) assignPrimaryIP(ctx context.Context, id, server int64) error {
	_, err := c.PrimaryIPs.take(ctx, id, action[schema.PrimaryIP]{
		name: "assign", body: fields{"assignee_id": server, "assignee_type": "server"}, done: heldBy(server),
		blockedBy: func(ctx context.Context, err error) string {
			if refused(err, "primary_ip_already_assigned", "primary_ip_assigned") {
				return c.holderOf(ctx, id)
			}
			return ""
		},
	})
	return converge.Needed(err)
}

func (c *Client) unassignPrimaryIP(ctx context.Context, id int64) error {
	_, err := c.PrimaryIPs.take(ctx, id, action[schema.PrimaryIP]{name: "unassign", done: heldBy(0)})
	return err
}

// holderOf words who holds the first of the addresses that is assigned.
func (c *Client) holderOf(ctx context.Context, ids ...int64) string {
	for _, id := range ids {
		if live, err := c.PrimaryIPs.Live(ctx, id); err == nil && live.AssigneeID != nil {
			blocker := c.Servers.blocker
			if live.AssigneeType == "load_balancer" {
				blocker = c.LoadBalancers.blocker
			}
			return fmt.Sprintf("%s, which holds primary IP %q", blocker(ctx, *live.AssigneeID), live.Name)
		}
	}
	watchDeletions(ctx)
	return "the last holder of a primary IP"
}

// freePrimaryIP takes an address from its holder. A server that is being deleted lets go by itself.
func (c *Client) freePrimaryIP(ctx context.Context, id, holder int64) error {
	err := c.whileOff(ctx, holder, func(ctx context.Context) error {
		// The holder's own update may have had the lock first.
		if live, err := c.PrimaryIPs.Live(ctx, id); err != nil || !heldBy(holder)(live) {
			return converge.UnlessGone(err)
		}
		return c.unassignPrimaryIP(ctx, id)
	})
	if converge.Gone(err) {
		err = c.released(ctx, holder, id)
	}
	return err
}

// released waits until a deleted holder has let go of its addresses, or has taken them along.
func (c *Client) released(ctx context.Context, holder int64, ids ...int64) error {
	for _, id := range lists.Without(ids, 0) {
		c.claims.Release(c.PrimaryIPs.at(id))
		_, err := c.PrimaryIPs.until(ctx, id, "be released by its deleted holder", func(live *schema.PrimaryIP) bool {
			return !heldBy(holder)(live)
		})
		if converge.UnlessGone(err) != nil {
			return err
		}
	}
	return nil
}

func (c *Client) movePrimaryIP(ctx context.Context, live *schema.PrimaryIP, server int64) (*schema.PrimaryIP, error) {
	if holder := Value(live.AssigneeID); holder != 0 {
		if err := c.freePrimaryIP(ctx, live.ID, holder); err != nil {
			return nil, err
		}
	}
	if server != 0 {
		if err := c.whileOff(ctx, server, func(ctx context.Context) error {
			return c.assignPrimaryIP(ctx, live.ID, server)
		}); err != nil {
			return nil, converge.Needed(err)
		}
	}
	return c.PrimaryIPs.Live(ctx, live.ID)
}

// DeletePrimaryIP deletes an address, and stops its holder for that if need be.
// Expected is the holder that the plan showed, or 0.
func (c *Client) DeletePrimaryIP(ctx context.Context, id, expected int64) error {
	assigned := func(err error) bool { return refused(err, "must_be_unassigned") }
	return c.PrimaryIPs.hold(ctx, id, func(ctx context.Context) error {
		return c.PrimaryIPs.removeWhenFree(ctx, id, assigned,
			func(ctx context.Context, live *schema.PrimaryIP) ([]string, error) {
				holder := Value(live.AssigneeID)
				switch {
				case holder == 0:
					return nil, nil
				case live.AssigneeType == "load_balancer":
					return []string{c.LoadBalancers.blocker(ctx, holder)}, nil
				case expected != 0 && holder != expected:
					if _, err := c.Servers.Live(ctx, holder); !converge.Gone(err) {
						return nil,
							fmt.Errorf("the address is now assigned to %s, not to server %d as the plan showed, "+
								"and deleting it would stop that server: plan again",
								c.Servers.Describe(ctx, holder), expected)
					}
				}
				return nil, c.freePrimaryIP(ctx, id, holder)
			})
	})
}

// outlive runs the deletion of a server so that the primary IPs it names survive it and are free afterwards.
func (c *Client) outlive(ctx context.Context, server int64, named []int64, remove func(context.Context) error) error {
	if len(named) == 0 {
		return remove(ctx)
	}
	id := named[0]
	staysAnyway := func(live *schema.PrimaryIP) bool { return heldBy(server)(live) && !live.AutoDelete }
	live, err := c.PrimaryIPs.confirm(ctx, id, staysAnyway)
	if converge.Gone(err) || err == nil && !heldBy(server)(live) {
		return c.outlive(ctx, server, named[1:], remove)
	} else if err != nil {
		return err
	}
	if _, err := c.PrimaryIPs.ensure(ctx, live, put[schema.PrimaryIP](fields{"auto_delete": false})); err != nil {
		return converge.Needed(err)
	}
	if err = c.outlive(ctx, server, named[1:], remove); err == nil {
		err = c.released(ctx, server, id)
	}
	if !live.AutoDelete {
		return converge.UnlessGone(err)
	}
	converge.Warn(ctx, "A primary IP outlives its server", fmt.Sprintf(
		"Primary IP %q has auto_delete on, but the server's public_net block names it, so it was kept. "+
			"Destroy its own resource to delete it.", live.Name))
	if errRestore := c.restoreAutoDelete(ctx, id); err == nil {
		err = errRestore
	}
	return converge.UnlessGone(err)
}

// restoreAutoDelete switches a flag back on that belongs to another resource.
func (c *Client) restoreAutoDelete(ctx context.Context, id int64) error {
	ctx, cancel := converge.Linger(ctx)
	defer cancel()
	_, err := c.PrimaryIPs.take(ctx, id, put[schema.PrimaryIP](fields{"auto_delete": true}))
	return err
}

// GoesWithServer reports whether a primary IP is still as the API made it for a server that named none.
func (c *Client) GoesWithServer(ctx context.Context, id int64) (bool, error) {
	if _, err := c.PrimaryIPs.Catalogue(ctx, nil); err != nil {
		return false, err
	}
	ip, err := c.PrimaryIPs.Find(ctx, id)
	if err != nil {
		return false, converge.Needed(err)
	}
	return isAutomatic(ip) && ip.AssigneeID != nil && len(ip.Labels) == 0 && !ip.Protection.Delete, nil
}
