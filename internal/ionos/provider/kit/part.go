package kit

import (
	"context"
	"slices"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// Part is something of a resource that is not among the object's properties.
type Part struct {
	// Read maps it, given the plan, the state or a data source's arguments.
	Read func(ctx context.Context, here Place, live cloud.Entity, known tfkit.Object) (tfkit.Object, error)
	// Write makes it as planned, and reports whether that took a request.
	Write func(ctx context.Context, here Place, live cloud.Entity, change *tfkit.Change) (bool, error)
}

// WriteParts writes the parts in turn, and reads the object again if any sent a request.
func WriteParts(
	ctx context.Context, here Place, live cloud.Entity, change *tfkit.Change, parts []Part,
) (cloud.Entity, error) {
	stale := false
	for _, p := range parts {
		if p.Write == nil {
			continue
		}
		wrote, err := p.Write(ctx, here, live, change)
		if stale = stale || wrote; err != nil {
			return live, err
		}
	}
	if stale {
		return here.Live(ctx, here.Ref)
	}
	return live, nil
}

// CreatePart makes a member of one of the object's collections.
func (here Place) CreatePart(ctx context.Context, collection string, p cloud.Props) (cloud.Entity, error) {
	return here.Create(ctx, cloud.Creation{
		Draft: cloud.Draft{Properties: p},
		In:    cloud.Ref{Path: here.Path + "/" + collection},
		Part:  true,
	})
}

// Relink adds the wanted members that are missing, and takes out only those that the plan drops.
func Relink(live, prior, wanted []string, set func(id string, linked bool) error) (wrote bool, err error) {
	for _, id := range slices.Concat(wanted, prior) {
		linked := slices.Contains(wanted, id)
		if linked == slices.Contains(live, id) {
			continue
		}
		if err := set(id, linked); err != nil {
			return true, err
		}
		if wrote = true; linked {
			live = append(live, id)
		}
	}
	return wrote, nil
}
