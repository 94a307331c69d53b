package cloud

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
)

// resumeLimit is how long the effect of a resumed request may take to show. It is
// short, because the object may have been changed by hand since.
const resumeLimit = 30 * time.Second

// note is a job as the state keeps it for the next run.
func (c *Client) note(j job) string {
	return strings.Join([]string{j.id, j.method, j.path, c.conn.Name()}, " ")
}

// EndpointOf returns the [api.Settings.Name] of the client that left the note.
func EndpointOf(note string) string { return note[strings.LastIndex(note, " ")+1:] }

// Resume waits for work that an earlier run left. Its failure is no error: the
// read that follows shows what came of it.
func (c *Client) Resume(ctx context.Context, note string) error {
	parts := strings.Split(note, " ")
	if len(parts) < 3 {
		return nil
	}
	defer c.resumed.Store(true)
	j := job{id: parts[0], method: parts[1], path: parts[2]}
	if j.id == byState {
		_, err := c.steady(ctx, j)
		return converge.UnlessGone(err)
	}
	if err := c.await(ctx, j); errors.As(err, new(*converge.WorkFailed)) {
		return nil
	} else if err != nil {
		return err
	}
	what := "the outcome of request " + j.id + " to show"
	err := c.runtime.Until(ctx, what, resumeLimit, func(ctx context.Context) (bool, error) {
		_, err := c.Live(ctx, Ref{Path: j.path})
		return converge.Gone(err) == (j.method == http.MethodDelete), converge.UnlessGone(err)
	})
	if ranOut(err) {
		return nil
	}
	return err
}
