package cloud

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/lists"
)

// Creation is how to make one object.
type Creation struct {
	Draft
	// In is the collection that the object will be in, and how deep to read it.
	In Ref
	// Via is the path to post to, if that is not the collection.
	Via string
	// Unique names the property that no two objects of the collection may share, if there is one.
	Unique string
	// Part marks an object that is not the resource's main one, so its id is not the resource's.
	Part bool
}

// Create makes an object exactly once. With an error, the entity still has its id
// if the object exists or may yet come to.
func (c *Client) Create(ctx context.Context, how Creation) (Entity, error) {
	var made Entity
	post := api.Request{Method: http.MethodPost, Path: how.In.Path, Body: how.body()}
	w := write{Request: post, subject: how.In.Path, aim: createsIt}
	if how.Unique != "" {
		w.unique = how.Properties
	}
	if how.Via != "" {
		w.Path = how.Via
	}
	w.accepted = func(id string) {
		if made.ID = id; !how.Part {
			converge.Created(ctx, id)
		}
	}
	if isStateful(how.In.Path) {
		return c.createStateful(ctx, how, w)
	}
	var locks []string
	switch lastSegment(how.In.Path) {
	case "shares": // Several at once fail.
		locks = []string{"shares"}
	case "s3keys":
		w.Body = nil
	}
	err := c.runtime.Hold(ctx, func(ctx context.Context) error {
		return c.whenPossible(ctx, how.In.Path, w.Body, func(ctx context.Context) error {
			_, err := c.run(ctx, w)
			return err
		})
	}, locks...)
	if objected(err) {
		err = cmp.Or(c.unmanagedInPlace(ctx, how, err), err)
	}
	if err != nil {
		return made, err
	}
	live, err := c.until(ctx, Ref{Join(how.In.Path, made.ID), how.In.Depth}, how.madeAs)
	if err != nil {
		return made, err
	}
	return live, nil
}

// unmanagedInPlace explains a refused creation by the object that has its place, or returns nil.
func (c *Client) unmanagedInPlace(ctx context.Context, how Creation, refusal error) error {
	// A path below the collection names the new object's id itself.
	idGiven := parent(how.Via) == how.In.Path
	if how.Unique == "" && !idGiven {
		return nil
	}
	all := c.hint(ctx, Ref{Path: how.In.Path}) // Without the list, the refusal stands as it is.
	holder := lists.First(all, func(e Entity) bool {
		if idGiven {
			return Join(how.In.Path, e.ID) == how.Via
		}
		return strings.EqualFold(e.Properties.String(how.Unique), how.Properties.String(how.Unique))
	})
	if holder.ID == "" {
		return nil
	}
	return &converge.Unmanaged{
		ImportID: ImportID(Join(how.In.Path, holder.ID)),
		Description: fmt.Sprintf("it already exists (id %s), and nothing proves that this run made it (%v)",
			holder.ID, refusal),
	}
}

// Update changes the given properties. For the objects that the API updates by
// PUT (see [UpdatedWhole]), they have to be all that can be written.
func (c *Client) Update(ctx context.Context, ref Ref, changes Props) (Entity, error) {
	before, err := c.Live(ctx, ref)
	if err != nil || len(changes) == 0 {
		return before, err
	}
	if isStateful(ref.Path) {
		return c.updateStateful(ctx, ref, changes)
	}
	method, body := http.MethodPatch, changes
	if UpdatedWhole(ref.Path) {
		method, body = http.MethodPut, Props{"properties": changes}
	}
	err = c.whenPossible(ctx, ref.Path, body, func(ctx context.Context) error {
		return c.send(ctx, method, ref.Path, body, ref.Path)
	})
	if err != nil {
		return before, err
	}
	// The API may store a value in another form, so any change counts as ours.
	return c.untilChanged(ctx, ref, func(live Entity) bool {
		return changes.heldBy(live) || changes.differIn(before, live)
	})
}

// UpdatedWhole reports whether an update of the object has to carry all its properties.
func UpdatedWhole(path string) bool { return isStateful(path) || strings.HasPrefix(path, "/um/") }

// Delete removes an object once nothing stands in its way. One that is gone counts as deleted.
func (c *Client) Delete(ctx context.Context, path string) error {
	guard := guards[lastSegment(parent(path))]
	return converge.UnlessGone(c.runtime.Unblock(ctx, guard.advice, func(ctx context.Context) ([]string, error) {
		converge.Watch(ctx, queueOf(path))
		var live Entity
		var err error
		if guard.blockers != nil {
			if live, err = guard.read(ctx, c, path); err != nil {
				return nil, err
			}
			if blockers := guard.blockers(ctx, c, path, live); len(blockers) > 0 {
				return blockers, nil
			}
		}
		err = c.remove(ctx, path, live)
		if guard.advice != "" && objected(err) { // What has let go can take a while to really do so.
			return []string{"the API's objection (" + err.Error() + ")"}, nil
		}
		return nil, err
	}))
}

// remove takes the object as it was, if that has been read.
func (c *Client) remove(ctx context.Context, path string, was Entity) error {
	if isStateful(path) {
		return c.deleteStateful(ctx, path)
	}
	birth, _ := c.born.Load(path)
	_, err := c.run(ctx, write{
		Request: api.Request{Method: http.MethodDelete, Path: path},
		subject: path,
		aim:     deletesIt,
	})
	if objected(err) {
		if _, now := c.Live(ctx, Ref{Path: path}); converge.Gone(now) { // Somebody else's delete came first.
			return nil
		}
	}
	if err != nil {
		return err
	}
	what := "the deleted " + strings.TrimPrefix(path, "/") + " to vanish"
	err = c.runtime.Until(ctx, what, converge.VisibleLimit, func(ctx context.Context) (bool, error) {
		live, err := c.Live(ctx, Ref{Path: path})
		// The number of a LAN is used again.
		rebirth, _ := c.born.Load(path)
		another := rebirth != birth || was.ID != "" && !live.Metadata.CreatedDate.Equal(was.Metadata.CreatedDate)
		return err != nil || another, converge.UnlessGone(err)
	})
	if ranOut(err) {
		return nil
	}
	return err
}
