// Package pipelines declares the pipelines of IONOS's Logging and Monitoring.
package pipelines

import (
	"cmp"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Resources declares them both.
func Resources() []kit.Resource { return product.Resources(logging, monitoring) }

// Sources declares their data sources.
func Sources() []kit.DataSource {
	return []kit.DataSource{
		logging.Source(product.Search{
			Noun: "Logging pipeline", Hide: []string{"key"}, Sets: []string{"log.destinations", "log"},
		}),
		monitoring.Source(product.Search{Noun: "Monitoring pipeline", Hide: []string{"key"}}),
	}
}

var key = kit.Aside(product.Once("The key that senders need.").Sensitive())

func issuedKey(answer cloud.Props) tfkit.Object {
	return tfkit.Object{"key": cmp.Or(answer.String("key"), answer.Nested("metadata").String("key"))}
}

var monitoring = &product.Kind{
	Name:    "monitoring_pipeline",
	Doc:     "An endpoint that takes metrics.",
	Service: managed.Monitoring,
	Path:    "/pipelines",
	API: managed.Collection{
		Noun: "monitoring pipeline", Update: managed.PutProperties, Paging: managed.Unpaged, Reissue: managed.ByNewKey,
	},
	Fields: kit.Fields{
		"location":         product.Location(managed.Monitoring),
		"name":             kit.NameField,
		"key":              key,
		"http_endpoint":    product.Shown("Where to send metrics.", "metadata.httpEndpoint"),
		"grafana_endpoint": product.Shown("Where to see them.", "metadata.grafanaEndpoint"),
	},
	Issued: issuedKey,
}

var logging = &product.Kind{
	Name:    "logging_pipeline",
	Doc:     "An endpoint that takes logs.",
	Service: managed.Logging,
	Path:    "/pipelines",
	API:     managed.Collection{Noun: "logging pipeline", Update: managed.PatchWhole, Reissue: managed.ByNewKey},
	Fields: kit.Texts(map[string]string{
		"http_address":    "Where to send logs by HTTP, if any go that way.",
		"grafana_address": "Where to see them.",
	}).With(kit.Fields{
		"location":    product.Location(managed.Logging),
		"tcp_address": kit.Output(tfkit.String("Where to send logs by TCP. Null if none go that way.")).BlankIsNull(),
		"name":        kit.NameField,
		"key":         key,
		"log":         kit.Blocks("The streams of logs.", logFields).Items(1, 0).Keyed("tag").As("logs"),
	}),
	Rules:  followProtocols,
	Amend:  fillDestinations,
	Issued: issuedKey,
}

var logFields = kit.Fields{
	"tag":      product.Needed("The stream's name, unique in the pipeline."),
	"source":   kit.Choice("What sends it.", "kubernetes", "docker", "systemd", "generic").Required(),
	"protocol": kit.Choice("How.", "http", "tcp").Required(),
	"public":   kit.Output(tfkit.Bool("Whether anybody may read it.")),
	"destinations": kit.Blocks("Where it is kept.", kit.Fields{
		"type":              product.Word("The store: `loki`.").CloudChosen(),
		"retention_in_days": product.Count("For how long: 7, 14 or 30.").CloudChosen(),
	}).CloudChosen(),
}

func followProtocols(change *tfkit.Change) {
	protocols := func(pipeline tfkit.Object) []string {
		return lists.Each(pipeline.Objects("log"), func(log tfkit.Object) string { return log.String("protocol") })
	}
	if !lists.SameMembers(protocols(change.Prior), protocols(change.Object)) {
		change.Recompute("tcp_address", "http_address")
	}
}

// fillDestinations sends the documented defaults, since the API's schema requires every part.
func fillDestinations(_ *tfkit.Change, p cloud.Props) error {
	usual := cloud.Props{"type": "loki", "retentionInDays": 30}
	logs, _ := p["logs"].([]cloud.Props)
	for _, log := range logs {
		destinations, _ := log["destinations"].([]cloud.Props)
		if log["destinations"] = lists.Each(destinations, usual.With); len(destinations) == 0 {
			log["destinations"] = []cloud.Props{usual}
		}
	}
	return nil
}
