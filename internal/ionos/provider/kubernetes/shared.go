package kubernetes

import (
	"context"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// kubernetesFields are those that clusters and node pools share.
func kubernetesFields() kit.Fields {
	return kit.Fields{
		"name":          kit.NameField,
		"allow_replace": kit.AllowReplace,
		"k8s_version": kit.Prop(tfkit.String("The Kubernetes version. A later patch of it counts as equal.").
			OptionalComputed().Same(reached)).OrNull(),
		"maintenance_window": kit.Block("When IONOS may update it.", kit.Fields{
			"day_of_the_week": kit.Choice("The day.", kit.Weekdays...).Required(),
			"time": kit.Prop(tfkit.String("The time in UTC, such as `03:30:00Z`.").Required().
				Check(tfkit.Matching(`^\d\d:\d\d:\d\d`, "must look like 03:30:00Z")).
				Same(func(a, b string) bool { return strings.TrimSuffix(a, "Z") == strings.TrimSuffix(b, "Z") })),
		}).CloudChosen(),
	}
}

// reached reports whether the stored version is the other or a later patch of it, which maintenance installs unasked.
func reached(stored, other string) bool {
	var a, b [3]int
	_, errA := fmt.Sscanf(stored, "%d.%d.%d", &a[0], &a[1], &a[2])
	_, errB := fmt.Sscanf(other, "%d.%d.%d", &b[0], &b[1], &b[2])
	return errA == nil && errB == nil && a[0] == b[0] && a[1] == b[1] && a[2] >= b[2]
}

var (
	progressSchema = tfkit.Schema{
		"state":                      tfkit.String("Its state, such as `ACTIVE`."),
		"available_upgrade_versions": tfkit.List("The versions that it can move to.", kit.AnyText),
	}
	progressPart = kit.Part{Read: readProgress}
)

func readProgress(_ context.Context, _ kit.Place, live cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	return tfkit.Object{
		"state":                      live.Metadata.State,
		"available_upgrade_versions": live.Properties["availableUpgradeVersions"],
	}, nil
}
