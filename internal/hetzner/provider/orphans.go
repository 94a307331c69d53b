package provider

import (
	"context"
	"maps"
	"net/url"

	"github.com/settle/settle/internal/hetzner/cloud"
)

func (k kind[T]) orphans(ctx context.Context, c *cloud.Client, planned object) ([]string, error) {
	if planned.String("name") == "" {
		return nil, nil
	}
	live, err := k.of(c).Named(ctx, planned.String("name"))
	if err != nil {
		return nil, err
	}
	return []string{text(cloud.HeaderOf(live).ID)}, nil
}

// candidate offers one import id as an orphan, if the plan knows its parts.
func candidate(planned object, id string, parts ...string) ([]string, error) {
	if !planned.Known(parts...) {
		return nil, nil
	}
	return []string{id}, nil
}

// lookalikes offers as orphans the objects with no unique name that have the planned labels and resemble the plan.
func lookalikes[T any](ctx context.Context, in *cloud.Collection[T], filter url.Values, planned object, prefix string, resembles func(*T) bool) (ids []string, err error) {
	all, err := in.Catalogue(ctx, filter) // The search changes nothing, so one list serves it all.
	for _, live := range all {
		header := cloud.HeaderOf(live)
		labels := maps.Clone(header.Labels)
		delete(labels, cloud.NonceLabel)
		if resembles(live) && maps.Equal(labels, planned.StringMap("labels")) {
			ids = append(ids, prefix+text(header.ID))
		}
	}
	return ids, err
}
