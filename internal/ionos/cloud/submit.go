package cloud

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/lists"
)

const markerPrefix = "write/"

// write is a request that goes through a queue.
type write struct {
	api.Request
	// subject is the object that it acts on; for a create, the collection that the new one will be in.
	subject string
	aim     aim
	// unique holds the properties of a new object that no other may equal.
	unique Props
	// accepted is told the new object's id as soon as there is one, and "" if the request then fails.
	accepted func(id string)
}

// run carries out a write exactly once, trying again if its request fails, and
// returns the path of the object.
func (c *Client) run(ctx context.Context, w write) (path string, err error) {
	failed := false
	attempt := func(ctx context.Context) error {
		j, err := c.submit(ctx, w)
		if failed = false; err != nil {
			return err
		}
		path = j.path
		if w.accepted != nil {
			w.accepted(lastSegment(path))
		}
		err = c.await(ctx, j)
		if failed = errors.As(err, new(*converge.WorkFailed)); failed && w.accepted != nil {
			w.accepted("")
		}
		return err
	}
	persist := func(ctx context.Context) error { return c.runtime.Persist(ctx, attempt) }
	if datacenter := DatacenterOf(w.subject); datacenter != "" {
		err = c.runtime.Queued(ctx, datacenter, persist)
	} else {
		err = persist(ctx)
	}
	if failed {
		return "", requestFailed{err}
	}
	return path, err
}

// submit gets a write accepted. Writes that the log could not tell apart take
// turns, so that one whose answer is lost cannot take another's request for its own.
func (c *Client) submit(ctx context.Context, w write) (job, error) {
	w.Marker = markerPrefix + rand.Text()
	var id, made string
	var first time.Time
	send := func(ctx context.Context) error {
		if first.IsZero() {
			first = time.Now()
		}
		var echo Entity
		header, err := c.conn.Call(ctx, w.Request, &echo)
		request := strings.TrimSuffix(apiPath(header.Get("Location")), "/status")
		id, made = cmp.Or(lastSegment(request), noRequest), echo.ID
		return err
	}
	look := func(ctx context.Context) (found bool, err error) {
		id, made, err = c.lookFor(ctx, w, first)
		return id != "", err
	}
	err := c.runtime.Hold(ctx, func(ctx context.Context) error {
		err := c.runtime.Write(ctx, converge.Write{Send: send, Look: look, Patient: w.aim == createsIt})
		if err == nil {
			c.claims.Take(id)
			c.claims.Take(made)
			c.accepted.Store(id, first)
		}
		return err
	}, fmt.Sprintf("~ %s %s %s", w.Method, w.Path, fingerprint(w.Body)))
	j := job{id, w.Method, w.subject, w.aim}
	switch {
	case err != nil:
		return j, err
	case w.aim == createsIt && made == "":
		return j, fmt.Errorf("%s %s was accepted, but the answer names no object: check the provider's endpoint",
			w.Method, w.Path)
	case w.aim == createsIt:
		j.path = Join(w.subject, made)
		c.born.Store(j.path, id)
	}
	return j, nil
}

// lookFor finds a write whose answer was lost. The log may fail, and need not have backup units.
func (c *Client) lookFor(ctx context.Context, w write, sent time.Time) (id, made string, err error) {
	id, made, err = c.recognise(ctx, w, sent)
	switch {
	case id != "" || ctx.Err() != nil || errors.As(err, new(*converge.Unmanaged)):
		return id, made, err
	case w.unique != nil:
		if made, err = c.madeSince(ctx, w.subject, w.unique, sent); made != "" {
			id = noRequest
		}
		return id, made, err
	case w.Method == http.MethodPatch || w.Method == http.MethodPut: // Sending it twice does no harm.
		return "", "", nil
	}
	return "", "", err
}

// madeSince finds the one unclaimed member of a collection that is new enough and has the properties.
func (c *Client) madeSince(ctx context.Context, collection string, p Props, sent time.Time) (id string, err error) {
	all, err := c.List(ctx, Ref{Path: collection}, nil)
	for _, e := range all {
		if c.claims.Taken(e.ID) || !c.runtime.DatedSince(e.Metadata.CreatedDate, sent) || !p.heldBy(e) {
			continue
		}
		if id != "" {
			return "", &converge.Unmanaged{
				ImportID:    ImportID(Join(collection, id)),
				Description: "both " + id + " and " + e.ID + " look like the object that this run asked for",
			}
		}
		id = e.ID
	}
	return id, err
}

// recognise looks in the request log for a write whose answer was lost. The marker
// is proof. Where the log keeps no user agent, so is being the only request since
// then with this method, URL and body that no other write of ours has claimed.
func (c *Client) recognise(ctx context.Context, w write, sent time.Time) (id, made string, err error) {
	entries, err := c.log(ctx, sent, url.Values{"filter.method": {w.Method}, "filter.url": {w.Path}})
	if err != nil {
		return "", "", err
	}
	var alike []logged
	for _, entry := range entries {
		agent, kept := entry.Properties.Headers["user-agent"]
		var body any
		_ = json.Unmarshal([]byte(entry.Properties.Body), &body) // No body is null.
		switch {
		case entry.path() != w.Path || c.claims.Taken(entry.ID):
		case strings.Contains(agent, w.Marker):
			return entry.ID, entry.made(w), nil
		case !kept && fingerprint(body) == fingerprint(w.Body) &&
			c.runtime.DatedSince(entry.Metadata.CreatedDate, sent):
			alike = append(alike, entry)
		}
	}
	switch {
	case len(alike) == 1:
		return alike[0].ID, alike[0].made(w), nil
	case len(alike) > 1 && w.aim == createsIt:
		ids := lists.Each(alike, func(l logged) string { return l.made(w) })
		return "", "", &converge.Unmanaged{
			ImportID: ImportID(Join(w.subject, ids[0])),
			Description: "several equal requests made " + strings.Join(ids, " and ") +
				", and nothing proves which was this run's",
		}
	}
	return "", "", nil
}

// made is the id of the object that a logged create makes.
func (l logged) made(w write) string {
	for _, t := range l.status().Targets {
		if lastSegment(parent(apiPath(t.Target.Href))) == lastSegment(w.subject) {
			return t.Target.ID
		}
	}
	return ""
}

// ImportID is the ids along a path, joined as an import takes them.
func ImportID(path string) string {
	var ids []string
	for i, segment := range strings.Split(strings.TrimPrefix(path, "/um"), "/") {
		if i > 0 && i%2 == 0 {
			ids = append(ids, segment)
		}
	}
	return strings.Join(ids, "/")
}

// send runs a write that makes no object.
func (c *Client) send(ctx context.Context, method, path string, body any, subject string) error {
	_, err := c.run(ctx, write{Request: api.Request{Method: method, Path: path, Body: body}, subject: subject})
	return err
}

// act runs an action such as "start" on an object.
func (c *Client) act(ctx context.Context, ref Ref, action string) error {
	return c.send(ctx, http.MethodPost, ref.Path+"/"+action, nil, ref.Path)
}
