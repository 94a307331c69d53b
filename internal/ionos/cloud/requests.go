package cloud

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

const (
	// singlePolls is how many requests are cheaper to poll one by one than by a list.
	singlePolls = 2
	// listWindow bounds how far back a poll lists, so that one stuck request does not make every poll long.
	listWindow = 10 * time.Minute

	forgotten = "no longer known to the API"
)

// status is the progress of a request.
type status struct {
	Status, Message string
	Targets         []struct{ Target struct{ ID, Href string } }
}

func (s status) ended() bool {
	return s.Status == "DONE" || s.Status == "FAILED" || s.Status == forgotten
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
		filters.Set("filter.createdAfter", c.api.ServerTime(since).Add(-time.Second).UTC().Format(time.DateTime))
	}
	var page struct{ Items []logged }
	_, err := c.call(ctx, request{method: http.MethodGet, path: "/requests", query: filters}, &page)
	return page.Items, err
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
	recent := slices.DeleteFunc(lists.Each(ids, c.acceptedAt), func(at time.Time) bool { return time.Since(at) > listWindow })
	if len(recent) > singlePolls {
		entries, err := c.log(ctx, slices.MinFunc(recent, time.Time.Compare), url.Values{})
		if err != nil && !errors.As(err, new(*refusal)) { // Not every user may read the log.
			return nil, err
		}
		for _, entry := range entries {
			statuses[entry.ID] = entry.status()
		}
	}
	for _, id := range ids {
		if statuses[id].Status != "" {
			continue
		}
		var answer struct{ Metadata status }
		_, err := c.call(ctx, request{method: http.MethodGet, path: Join("/requests", id, "status")}, &answer)
		if converge.Gone(err) && time.Since(c.acceptedAt(id)) > converge.VisibleLimit {
			answer.Metadata.Status = forgotten
		} else if converge.UnlessGone(err) != nil {
			return statuses, err
		}
		statuses[id] = answer.Metadata
	}
	return statuses, nil
}

// job is a write that the API has accepted.
type job struct {
	// id is the request's, or [byState] for an object whose state shows the progress.
	id, method string
	// path is the object that the write makes, changes or deletes.
	path string
}

// await waits for a request. If the wait stops first, the request stays on the receipt.
func (c *Client) await(ctx context.Context, j job) error {
	began := time.Now()
	converge.Began(ctx, c.note(j))
	seen, err := c.poller.Wait(ctx, j.method+" "+lastSegment(parent(j.path)), j.id)
	last := seen[j.id]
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
	return &converge.WorkFailed{Description: fmt.Sprintf("request %s (%s %s) is %s: %s", j.id, j.method, j.path, last.Status, last.Message)}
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
