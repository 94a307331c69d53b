package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/lists"
)

const (
	// singlePolls is how many requests are cheaper to poll one by one than by a list.
	singlePolls = 2
	// listWindow bounds how far back a poll lists, so that one stuck request does not make every poll long.
	listWindow = 10 * time.Minute

	// untraceable is the status of a request that the API does not know, or does not tell of.
	untraceable = "of unknown status"
	// noRequest stands for the id of a write that was accepted with none.
	noRequest = "none"
)

// status is the progress of a request.
type status struct {
	Status, Message string
	Targets         []struct{ Target struct{ ID, Href string } }
}

func (s status) ended() bool {
	return s.Status == "DONE" || s.Status == "FAILED" || s.Status == untraceable
}

// logged is an entry of the request log.
type logged struct {
	ID       string
	Metadata struct {
		CreatedDate   time.Time
		RequestStatus struct{ Metadata status }
	}
	Properties struct {
		Method, URL, Body string
		Headers           map[string]string
	}
}

func (l logged) status() status { return l.Metadata.RequestStatus.Metadata }

func (l logged) path() string { return apiPath(l.Properties.URL) }

// apiPath cuts a URL down to the path within the API.
func apiPath(link string) string {
	link, _, _ = strings.Cut(link, "?")
	_, path, _ := strings.Cut(link, basePath)
	return path
}

// log lists requests. A zero time means all that the API keeps.
func (c *Client) log(ctx context.Context, since time.Time, filters url.Values) ([]logged, error) {
	filters.Set("depth", "2")
	if !since.IsZero() {
		filters.Set("filter.createdAfter", c.runtime.ServerTime(since).Add(-time.Second).UTC().Format(time.DateTime))
	}
	var page struct{ Items []logged }
	_, err := c.conn.Call(ctx, api.Request{Method: http.MethodGet, Path: "/requests", Query: filters}, &page)
	return page.Items, err
}

// tryLog is [Client.log] for a caller that can do without. Not every user may read the log.
func (c *Client) tryLog(ctx context.Context, since time.Time, filters url.Values) (entries []logged, read bool) {
	read = c.runtime.Shortcut(ctx, "the request log", func(ctx context.Context) (err error) {
		entries, err = c.log(ctx, since, filters)
		return err
	})
	return entries, read
}

func (c *Client) acceptedAt(id string) time.Time {
	stored, _ := c.accepted.Load(id)
	at, _ := stored.(time.Time)
	return at
}

// fetchStatuses serves the poller: one list for the recent requests, and single
// reads for what that leaves out.
func (c *Client) fetchStatuses(ctx context.Context, ids []string) (map[string]status, error) {
	statuses := map[string]status{}
	recent := slices.DeleteFunc(lists.Each(ids, c.acceptedAt), func(at time.Time) bool {
		return time.Since(at) > listWindow
	})
	if len(recent) > singlePolls {
		entries, _ := c.tryLog(ctx, slices.MinFunc(recent, time.Time.Compare), url.Values{})
		for _, entry := range entries {
			statuses[entry.ID] = entry.status()
		}
	}
	for _, id := range ids {
		if statuses[id].Status == "" {
			statuses[id] = c.statusOf(ctx, id)
		}
	}
	return statuses, nil
}

// statusOf reads the status of one request. Once that has failed, it no longer waits for an outage to pass.
func (c *Client) statusOf(ctx context.Context, id string) status {
	var answer struct{ Metadata status }
	read := func(ctx context.Context) error {
		_, err := c.conn.Call(ctx, api.Request{Method: http.MethodGet, Path: Join("/requests", id, "status")}, &answer)
		return converge.UnlessGone(err)
	}
	switch {
	case id == noRequest:
	case c.statusFailed.Load():
		c.runtime.Shortcut(ctx, "the status of a request", read)
	case read(ctx) != nil && ctx.Err() == nil:
		c.statusFailed.Store(true)
	}
	answer.Metadata.Status = cmp.Or(strings.ToUpper(answer.Metadata.Status), untraceable)
	return answer.Metadata
}

// job is a write that the API has accepted.
type job struct {
	// id is the request's, or [byState] for an object whose state shows the progress.
	id, method string
	// path is the object that the write makes, changes or deletes.
	path string
	aim  aim
}

// await waits for a request. If the wait stops first, the request stays on the receipt.
func (c *Client) await(ctx context.Context, j job) error {
	began := time.Now()
	converge.Began(ctx, c.note(j))
	last, err := c.outcome(ctx, j)
	switch {
	case err != nil && ctx.Err() != nil:
		return converge.Stopped(ctx, began, c.explain(ctx, j, last))
	case err != nil:
		return fmt.Errorf("following request %s (%s %s): %w", j.id, j.method, j.path, err)
	}
	converge.Ended(ctx, c.note(j))
	if last.Status == "DONE" {
		c.worked.Put(queueOf(j.path), time.Now())
		return nil
	}
	return &converge.WorkFailed{
		Description: fmt.Sprintf("request %s (%s %s) is %s: %s", j.id, j.method, j.path, last.Status, last.Message),
	}
}

// explain words a request that has not ended, and what it is queued behind.
func (c *Client) explain(ctx context.Context, j job, last status) string {
	if last.Status == "" {
		last.Status = "accepted"
	}
	text := fmt.Sprintf("request %s (%s %s), which is still %s", j.id, j.method, j.path, last.Status)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && last.Status != "RUNNING" {
		ctx, cancel := converge.Linger(ctx)
		defer cancel()
		text += ". " + c.ahead(ctx, j)
	}
	return text + ". A request cannot be cancelled and may yet finish; the next run waits for this one"
}
