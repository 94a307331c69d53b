package kit

import (
	"context"
	"maps"
	"net/url"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// Candidate offers one import id as an orphan, if the plan knows its parts.
func Candidate(planned tfkit.Object, id string, parts ...string) ([]string, error) {
	if !planned.Known(parts...) {
		return nil, nil
	}
	return []string{id}, nil
}

// Lookalikes offers as orphans the objects with no unique name that have the planned labels and resemble the plan.
func Lookalikes[T any](
	ctx context.Context, in *cloud.Collection[T], filter url.Values, planned tfkit.Object, prefix string,
	resembles func(*T) bool,
) (ids []string, err error) {
	all, err := in.Catalogue(ctx, filter) // The search changes nothing, so one list serves it all.
	for _, live := range all {
		header := cloud.HeaderOf(live)
		labels := maps.Clone(header.Labels)
		delete(labels, cloud.NonceLabel)
		if resembles(live) && maps.Equal(labels, planned.StringMap("labels")) {
			ids = append(ids, prefix+Text(header.ID))
		}
	}
	return ids, err
}
