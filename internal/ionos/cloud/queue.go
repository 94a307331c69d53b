package cloud

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// queueOf is the path under which requests wait for each other: the data center,
// user management, or else the object.
func queueOf(path string) string {
	if strings.HasPrefix(path, "/um/") {
		return "/um"
	}
	return cmp.Or(DatacenterOf(path), path)
}

// open lists the requests of a queue that have not ended, oldest first.
func (c *Client) open(ctx context.Context, queue string) (open []logged, known bool) {
	for _, state := range []string{"RUNNING", "QUEUED"} {
		entries, read := c.tryLog(ctx, time.Time{}, url.Values{"filter.status": {state}, "filter.url": {queue}})
		if !read {
			return nil, false
		}
		open = append(open, entries...)
	}
	slices.SortStableFunc(open, func(a, b logged) int { return a.Metadata.CreatedDate.Compare(b.Metadata.CreatedDate) })
	return open, true
}

// ahead words what a request is queued behind.
func (c *Client) ahead(ctx context.Context, j job) string {
	const mostNamed = 5
	queue := queueOf(j.path)
	open, known := c.open(ctx, queue)
	if !known {
		return "What is ahead of it could not be read"
	}
	if own := slices.IndexFunc(open, func(l logged) bool { return l.ID == j.id }); own >= 0 {
		created := open[own].Metadata.CreatedDate
		open = slices.DeleteFunc(open, func(l logged) bool {
			// The log's times have whole seconds; those of our own requests are finer.
			return l.ID == j.id || l.Metadata.CreatedDate.After(created) || c.acceptedAt(l.ID).After(c.acceptedAt(j.id))
		})
	}
	if len(open) == 0 {
		return "Nothing is ahead of it: the queue of " + queue + " stands still, which only IONOS can mend"
	}
	names := lists.Each(open[:min(len(open), mostNamed)], func(l logged) string {
		return fmt.Sprintf("%s (%s %s, %s)", l.ID, l.Properties.Method, strings.TrimPrefix(l.path(), queue),
			l.status().Status)
	})
	return fmt.Sprintf("Ahead of it in the queue of %s: %d, starting with %s", queue, len(open),
		strings.Join(names, ", "))
}

// lastWork is when work last got done in one of the queues.
func (c *Client) lastWork(ctx context.Context, queues []string) (last time.Time) {
	for _, queue := range queues {
		if at, _ := c.worked.Peek(queue); at.After(last) {
			last = at
		}
	}
	moves := func(queue string) bool { return c.moves(ctx, queue) }
	if time.Since(last) >= converge.BlockedLimit && slices.ContainsFunc(queues, moves) {
		return time.Now()
	}
	return last
}

// moves reports whether a queue is getting work done; one that cannot be read is not. It waits for open
// requests, since only success counts: the failing tries of two blocked writes would keep each other going.
func (c *Client) moves(ctx context.Context, queue string) bool {
	open, _ := c.open(ctx, queue)
	return slices.ContainsFunc(open, func(request logged) bool {
		seen, _ := c.poller.Wait(ctx, "a blocker's request", request.ID)
		return seen[request.ID].Status == "DONE"
	}) || c.poolChanges(ctx, queue)
}

// poolChanges reports whether a node pool of a cluster or data center is at work, which no request shows.
func (c *Client) poolChanges(ctx context.Context, in string) bool {
	for _, cluster := range c.hint(ctx, Ref{"/k8s", 2}) {
		for _, pool := range cluster.Children("nodepools") {
			datacenter := Join("/datacenters", pool.Properties.String("datacenterId"))
			if !isSteady(pool) && (in == Join("/k8s", cluster.ID) || in == datacenter) {
				return true
			}
		}
	}
	return false
}
