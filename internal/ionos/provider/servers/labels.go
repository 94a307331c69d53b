package servers

import (
	"context"
	"maps"
	"slices"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var labelsPart = kit.Part{Read: readLabels, Write: writeLabels}

func readLabels(ctx context.Context, here kit.Place, _ cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	labels, err := here.Labels(ctx, here.Ref)
	all := lists.Each(slices.Sorted(maps.Keys(labels)), func(key string) tfkit.Object {
		return tfkit.Object{"id": key, "key": key, "value": labels[key]}
	})
	return tfkit.Object{"label": all, "labels": all}, err
}

func writeLabels(ctx context.Context, here kit.Place, _ cloud.Entity, change *tfkit.Change) (bool, error) {
	if !change.Changed("label") {
		return false, nil
	}
	wanted := map[string]string{}
	for _, label := range change.Objects("label") {
		wanted[label.String("key")] = label.String("value")
	}
	return false, here.SetLabels(ctx, here.Ref, wanted)
}
