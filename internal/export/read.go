package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/tfkit"
)

// parallelReads is as many as an engine makes.
const parallelReads = 10

// source is a provider that has credentials.
type source struct {
	providers.Provider
	inventory tfkit.Inventory
}

// read returns all live objects. Types that the credentials do not reach go into noAccess, unless all are so.
func (s source) read(
	ctx context.Context, progress func(string, int, int), noAccess map[string]string,
) (objects []*object, err error) {
	var refusal error
	reached := false
	for _, declared := range s.Resources() {
		if !declared.Listable || declared.ImportID == nil || declared.ExportedAs != "" || declared.Content {
			continue
		}
		found, err := s.readType(ctx, &declared, progress)
		switch {
		case errors.Is(err, converge.ErrNoAccess):
			noAccess[declared.Type], refusal = err.Error(), cmp.Or(refusal, err)
			objects, reached = append(objects, found...), reached || len(found) > 0
		case err != nil:
			return nil, fmt.Errorf("reading %s: %w", declared.Type, err)
		default:
			objects, reached = append(objects, found...), true
		}
	}
	if !reached {
		return nil, fmt.Errorf("%s: %w", s.Name, refusal)
	}
	return objects, nil
}

func (s source) readType(
	ctx context.Context, declared *tfkit.Declaration, progress func(string, int, int),
) ([]*object, error) {
	if progress == nil {
		progress = func(string, int, int) {}
	}
	progress(declared.Type, 0, 0)
	listed, refusal := s.inventory.List(ctx, declared.Type)
	if refusal != nil && !errors.Is(refusal, converge.ErrNoAccess) {
		return nil, refusal
	}
	var mu sync.Mutex
	var objects []*object
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for _, entry := range listed {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			exported, err := s.inventory.Export(ctx, declared.Type, entry)
			mu.Lock()
			defer mu.Unlock()
			if errors.Is(err, converge.ErrNoAccess) {
				refusal = cmp.Or(refusal, err)
				return nil
			} else if err != nil {
				return converge.UnlessGone(err) // It was deleted since the list.
			}
			objects = append(objects, &object{Exported: exported, declared: declared})
			progress(declared.Type, len(objects), len(listed))
			return nil
		})
	}
	err := cmp.Or(group.Wait(), refusal)
	// Shorter first, so that numbers are in their order.
	slices.SortFunc(objects, func(a, b *object) int {
		return cmp.Or(len(a.ImportID)-len(b.ImportID), strings.Compare(a.ImportID, b.ImportID))
	})
	return slices.CompactFunc(objects, func(a, b *object) bool { return a.ImportID == b.ImportID }), err
}
