// Package registry declares container registries and their tokens.
package registry

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Resources declares them all.
func Resources() []kit.Resource { return []kit.Resource{registries.Resource(), tokenResource()} }

// Sources declares their data sources.
func Sources() []kit.DataSource {
	return []kit.DataSource{
		registries.Source(product.Search{
			Noun: "registry", By: []string{"name", "location"}, Partial: true,
			Schema: tfkit.Schema{"maintenance_window": schedule.Attr.Computed().Doc("Always empty.")},
		}),
		tokens.Source(product.Search{
			Noun: "token", Partial: true, Hide: []string{"credentials.password", "save_password_to_file"},
		}),
		{
			Name: "container_registry_locations", Doc: "Lists where a registry can be.",
			Schema: kit.SourceSchema("", true).With(tfkit.Schema{"locations": tfkit.List("Their ids.", kit.AnyText)}),
			Read:   readLocations,
		},
	}
}

var registries = &product.Kind{
	Name:    "container_registry",
	Doc:     "A registry for container images.",
	Service: managed.Registry,
	Path:    "/registries",
	API:     managed.Collection{Noun: "registry", Unique: true, Update: managed.PatchBare, Paging: managed.ByToken},
	Fields: kit.Fields{
		"location":                    product.OwnLocation(managed.Registry),
		"name":                        label("The name, which no other customer may have."),
		"garbage_collection_schedule": schedule,
		"api_subnet_allow_list": product.List("The ranges that may reach it. Default: all.",
			kit.AnyText.Same(tfkit.SameRange)),
		"features": kit.Block("Its options.", kit.Fields{
			"vulnerability_scanning": product.Switch("Whether images are scanned. Once on, it stays on.").
				As("vulnerabilityScanning.enabled"),
		}).CloudChosen(),
		"hostname": kit.Output(tfkit.String("The host to log in to.")),
		"storage_usage": kit.OutputObject("What it holds.", kit.Fields{
			"bytes":      kit.Output(tfkit.Int("The size.")),
			"updated_at": kit.Output(tfkit.String("When that was measured.")),
		}),
	},
	Holds: "all its images",
	Rules: keepScanningOn,
}

var schedule = kit.Block("When unused layers are removed.", kit.Fields{
	"days": product.List("The days.", kit.AnyText.Same(strings.EqualFold).Check(tfkit.OneOfFold(kit.Weekdays...))).
		Required(),
	"time": product.TimeOfDay("The time, such as `01:30:00+00:00`."),
}).CloudChosen()

func label(doc string) kit.Field {
	return product.Needed(doc).Once().Check(tfkit.Matching(`^[a-z][-a-z0-9]{1,61}[a-z0-9]$`,
		"must be 3 to 63 lower-case letters, digits and inner hyphens, starting with a letter"))
}

func keepScanningOn(change *tfkit.Change) {
	was, will := change.Prior.Object("features"), change.Object.Object("features")
	if was.Bool("vulnerability_scanning") && will.Get("vulnerability_scanning") == false && !change.Replacing() {
		change.Fail("features", "Vulnerability scanning cannot be switched off",
			"The API keeps it on for the life of a registry. Set it to true, or make a new registry.")
	}
}

func readLocations(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	answer, err := product.Get(ctx, account, managed.Registry, config, "/locations")
	ids := lists.Each(answer.Properties.Objects("items"), func(item cloud.Props) string { return item.String("id") })
	return tfkit.Object{"id": "locations", "locations": ids}, err
}
