package managed

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/ionos/cloud"
)

// Made is the outcome of a create. With an error it has what is known by then.
type Made struct {
	// ID is the object's, as in [Ref].
	ID string
	// Live is the object once it is ready.
	Live cloud.Entity
	// Issued is the answer that holds the object's once-only secret, if it has one.
	Issued cloud.Entity
}

// Create returns once the object is ready. One that fails is deleted and made again; the last is kept.
func (c *Client) Create(ctx context.Context, r Ref, want Wanted) (made Made, err error) {
	attempt := func(ctx context.Context) error {
		if r.ID != "" {
			if err := c.Delete(ctx, r); err != nil {
				return err
			}
			converge.Created(ctx, "")
			c.claims.Release(r.Path())
		}
		r.ID, made = "", Made{}
		first, adopted, err := c.submit(ctx, r, want)
		if err != nil {
			return err
		}
		if r = r.Of(first); !adopted {
			made.Issued = first
		}
		made.ID = r.ID
		converge.Created(ctx, r.ID)
		if made.Live, err = c.awaitNew(ctx, r, first); err != nil || !adopted {
			return err
		}
		made.Issued, err = c.reissue(ctx, r)
		return err
	}
	persist := func(ctx context.Context) error { return c.runtime.Persist(ctx, attempt) }
	if r.OccupiesParent {
		err = c.inTurn(ctx, r, persist)
	} else {
		err = persist(ctx)
	}
	return made, err
}

// submit returns the create's answer or, if that was lost, the object as a list shows it.
func (c *Client) submit(ctx context.Context, r Ref, want Wanted) (first cloud.Entity, adopted bool, err error) {
	request := api.Request{Method: http.MethodPost, Path: r.In, Body: cloud.Props{"properties": want.Properties}}
	search := &search{client: c, in: r, want: want}
	// Objects of one name take turns, so that a lost answer leaves only one candidate.
	turn := "the name " + strings.ToLower(search.key()) + " in " + r.In
	if r.OwnID {
		// IONOS's own clients choose ids of version 5.
		request.Method, request.Path = http.MethodPut, cloud.Join(r.In, uuid.NewSHA1(uuid.New(), nil).String())
		turn = request.Path
	}
	var write converge.Write
	write.Send = func(ctx context.Context) error {
		search.begin()
		answer, err := c.call(ctx, request)
		if first = entity(answer); err == nil && r.Of(first).ID == "" {
			err = &converge.Unanswered{Request: request.Method + " " + request.Path, Reason: "it holds no " + r.Noun}
		}
		return err
	}
	write.Look = func(ctx context.Context) (_ bool, err error) {
		if r.OwnID {
			first, err = c.Get(ctx, request.Path)
			return err == nil, converge.UnlessGone(err)
		}
		first, adopted, err = search.afterLoss(ctx)
		return adopted, err
	}
	err = c.runtime.Hold(ctx, func(ctx context.Context) error {
		err := c.whenFree(ctx, r, write)
		if objected(err) {
			first, adopted, err = search.explain(ctx, err)
		}
		if err == nil {
			c.claims.Take(r.Of(first).Path())
		}
		return err
	}, turn)
	if converge.Gone(err) && c.service.Regional() && r.parent() != "" {
		err = fmt.Errorf("%w. It was looked for in %s: give the %s the location of what it belongs to",
			err, c.service.Region(c.location), r.Noun)
	}
	return first, adopted, converge.Needed(err)
}

// awaitNew waits for a new object to be ready.
func (c *Client) awaitNew(ctx context.Context, r Ref, first cloud.Entity) (cloud.Entity, error) {
	if err := c.awaitParent(ctx, r); err != nil {
		return first, err
	}
	var missing, failing spell
	live, err := c.watch(ctx, r, http.MethodPost, func(live cloud.Entity, gone bool) bool {
		grace := c.failureGrace(r)
		if !r.Recovers {
			grace = 0 // A new object has no earlier state that could linger.
		}
		return missing.lasts(gone, converge.VisibleLimit) || !gone && ready(live) || failing.lasts(failed(live), grace)
	})
	switch {
	case converge.Gone(err):
		return first, fmt.Errorf("the API accepted the %s %s, but did not show it within %s",
			r.Noun, r.ID, converge.VisibleLimit)
	case err != nil || !failed(live):
		return live, err
	}
	outcome := failure(r, live, "creation")
	if r.Rationed && !cloudsOwnFault.MatchString(outcome.Description) {
		return live, errors.New(outcome.Description + ". It was not ordered again, since issuers limit failed orders")
	}
	return live, outcome
}

// cloudsOwnFault matches a failure that the issuer had no part in.
var cloudsOwnFault = regexp.MustCompile(`(?i)(internal( server)?|unexpected) error`)

// reissue gets a new secret for an object whose create's answer was lost.
func (c *Client) reissue(ctx context.Context, r Ref) (cloud.Entity, error) {
	var request api.Request
	switch r.Reissue {
	case NoSecret:
		return cloud.Entity{}, nil
	case ByRemaking:
		return cloud.Entity{}, &converge.WorkFailed{Description: "the answer with the " + r.Noun + "'s secret was lost"}
	case ByNewKey:
		request = api.Request{Method: http.MethodPost, Path: r.Path() + "/key", Body: cloud.Props{}}
	case ByRenewal:
		request = api.Request{Method: http.MethodPut, Path: r.Path() + "/renew"}
	}
	issued, err := c.send(ctx, r, request)
	if err == nil {
		_, err = c.awaitRest(ctx, r.Path())
	}
	return issued, converge.Needed(err)
}
