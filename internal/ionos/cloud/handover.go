package cloud

import (
	"context"
	"errors"
	"time"

	"github.com/settle/settle/internal/converge"
)

// An apply may take a link from one resource and give it to another, in any order: a membership
// that moves from the group to the user, or a failover group whose resource is renamed, and which
// cannot be deleted while a second NIC has its address. The old owner then hands the link over.

// handoverLimit is how long a link that exists already is waited for.
const handoverLimit = 15 * time.Second

func wantedLink(name string) string { return "wanted " + name }
func handedLink(name string) string { return "handed " + name }

// linkLock sorts before the locks that writes take.
func linkLock(name string) string { return "! the link " + name }

// Link makes a link that a resource is to own. If create finds a [converge.Unmanaged] in its
// place, that is taken over with adopt, but only from a resource that this apply deletes.
func (c *Client) Link(ctx context.Context, name string, create, adopt func(context.Context) error) error {
	c.claims.Take(wantedLink(name))
	err := c.runtime.Hold(ctx, create, linkLock(name))
	if errors.As(err, new(*converge.Unmanaged)) {
		handed := func(context.Context) (bool, error) { return c.claims.Release(handedLink(name)), nil }
		if c.runtime.Until(ctx, "another resource to give up "+name, handoverLimit, handed) == nil {
			err = adopt(ctx)
		}
	}
	if err != nil {
		c.claims.Release(wantedLink(name))
	}
	return err
}

// Unlink removes a link, unless another resource of this apply wants it.
func (c *Client) Unlink(ctx context.Context, name string, remove func(context.Context) error) error {
	// The engine starts both at about the same time. Letting the create go first spares the link a gap.
	if err := converge.Sleep(ctx, c.runtime.Tick()); err != nil {
		return err
	}
	return c.runtime.Hold(ctx, func(ctx context.Context) (err error) {
		if !c.claims.Taken(wantedLink(name)) {
			if err = remove(ctx); err == nil || !c.claims.Taken(wantedLink(name)) {
				return err
			}
		}
		c.claims.Take(handedLink(name))
		return nil
	}, linkLock(name))
}

// SetMember adds a user to a group or takes the user out. Either end may state the membership,
// and it stays when an apply moves it from one end to the other.
func (c *Client) SetMember(ctx context.Context, group, user string, member bool) error {
	owner := Ref{Path: Join("/um/groups", group)}
	set := func(ctx context.Context) error { return c.SetLink(ctx, owner, "users", user, member) }
	if member {
		return c.Link(ctx, owner.Below("users", user).Path, set, set)
	}
	return c.Unlink(ctx, owner.Below("users", user).Path, set)
}
