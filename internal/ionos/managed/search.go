package managed

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
)

// search looks for what a create may have made, or for what stood in its way.
type search struct {
	client *Client
	in     Ref
	want   Wanted
	// sent is when the first request left, and lost whether any got no answer.
	sent time.Time
	lost bool
}

func (s *search) begin() {
	if s.sent.IsZero() {
		s.sent = time.Now()
	}
}

func (s *search) key() string { return s.want.Properties.String(s.in.Key) }

// namesakes returns the objects with our key that no resource of this process has made.
func (s *search) namesakes(ctx context.Context) ([]cloud.Entity, error) {
	var all []cloud.Entity
	var err error
	if s.in.Named {
		var one cloud.Entity
		if one, err = s.client.Live(ctx, Ref{Collection: s.in.Collection, In: s.in.In, ID: s.key()}); err == nil {
			all = append(all, one)
		}
	} else {
		all, err = s.client.List(ctx, s.in)
	}
	return lists.Where(all, func(e cloud.Entity) bool {
		named := s.key() == "" || strings.EqualFold(e.Properties.String(s.in.Key), s.key())
		return named && !s.client.claims.Taken(s.in.Of(e).Path())
	}), converge.UnlessGone(err)
}

// afterLoss looks for some time where the API would happily make a second object, since lists may lag.
func (s *search) afterLoss(ctx context.Context) (own cloud.Entity, found bool, err error) {
	s.lost = true
	patience := time.Now()
	if !s.in.Unique {
		patience = patience.Add(s.client.ticks(2 * stateGrace))
	}
	err = s.client.runtime.Until(ctx, "the "+s.in.Noun+" to show", 0, func(ctx context.Context) (bool, error) {
		last := !time.Now().Before(patience)
		own, found, err = s.ours(ctx)
		return found || last, err
	})
	return own, found, err
}

// ours takes an object as the lost request's only on proof: it is the one of that name that was made since,
// and it is as we asked. Where one was made since but the proof fails, sending again might duplicate it.
func (s *search) ours(ctx context.Context) (_ cloud.Entity, found bool, err error) {
	if err := s.client.awaitParent(ctx, s.in); err != nil {
		return cloud.Entity{}, false, err
	}
	namesakes, err := s.namesakes(ctx)
	recent := lists.Where(namesakes, func(e cloud.Entity) bool {
		return e.Metadata.CreatedDate.IsZero() || s.client.runtime.DatedSince(e.Metadata.CreatedDate, s.sent)
	})
	proven := lists.Where(recent, func(e cloud.Entity) bool {
		return !e.Metadata.CreatedDate.IsZero() && s.want.Shown(e)
	})
	switch {
	case len(proven) == 1:
		return proven[0], true, nil
	case len(recent) > 0:
		return cloud.Entity{}, false, s.unmanaged(recent[0], "cannot be proved to be the one that was asked for")
	}
	return cloud.Entity{}, false, err
}

// explain finds the cause of a refusal: our own earlier request, which was slow to show, or an unmanaged object.
func (s *search) explain(ctx context.Context, refusal error) (own cloud.Entity, found bool, err error) {
	var holder cloud.Entity
	look := func(ctx context.Context) (bool, error) {
		if s.lost {
			if own, found, err = s.ours(ctx); found || err != nil {
				return true, nil
			}
		}
		namesakes, _ := s.namesakes(ctx) // The refusal says enough without them.
		inTheWay := lists.Where(namesakes, func(e cloud.Entity) bool { return s.in.Unique || s.want.Shown(e) })
		if len(inTheWay) > 0 {
			holder = inTheWay[0]
		}
		return !s.lost || len(inTheWay) > 0, nil
	}
	_ = s.client.runtime.Until(ctx, "the "+s.in.Noun+" to show", converge.VisibleLimit, look) // The refusal stands.
	switch {
	case found || err != nil:
		return own, found, err
	case holder.Properties != nil:
		return own, false, s.unmanaged(holder, "exists already, and is not in this state ("+refusal.Error()+")")
	}
	return own, false, refusal
}

func (s *search) unmanaged(e cloud.Entity, why string) error {
	there := s.in.Of(e)
	return &converge.Unmanaged{
		Description: fmt.Sprintf("the %s %q (%s) %s", s.in.Noun, e.Properties.String(s.in.Key), there.ID, why),
		ImportID:    s.want.ImportID(there),
	}
}
