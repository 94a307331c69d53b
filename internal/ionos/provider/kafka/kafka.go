// Package kafka declares Kafka clusters, their topics and their users.
package kafka

import (
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// Resources declares them all. The API has no updates, so every change replaces the object.
func Resources() []kit.Resource { return product.Resources(clusters, topics) }

// Sources declares their data sources.
func Sources() []kit.DataSource {
	return []kit.DataSource{
		clusters.Source(product.Search{Noun: "Kafka Cluster", Partial: true}),
		topics.Source(product.Search{Noun: "Kafka Cluster Topic", Partial: true}),
		usersSource(),
		credentialsSource("read"),
	}
}

var clusters = &product.Kind{
	Name:    "kafka_cluster",
	Doc:     "A Kafka cluster.",
	Service: managed.Kafka,
	Path:    "/clusters",
	API:     managed.Collection{Noun: "Kafka cluster", Paging: managed.Unpaged},
	Fields: kit.Fields{
		"location": product.Location(managed.Kafka),
		"name":     kit.NameField.Once(),
		"version":  product.Needed("The version, such as `3.9.0`.").Once(),
		"size":     product.Word("The size, from `XS` to `XL`.").Required().Once(),
		"connections": kit.Blocks("The LAN that it is reached in.", product.InLAN("lan_id", kit.Fields{
			"broker_addresses": product.List("An address for each broker, such as `192.168.1.11/24`.", kit.AnyAddress).
				Required(),
		})).Items(1, 1).Once(),
		"broker_addresses": kit.Output(tfkit.List("Each broker's address and port.", kit.AnyText).Unordered()).
			As("metadata.brokerAddresses"),
	},
	Holds: "all its topics and messages",
}

var topics = &product.Kind{
	Name:     "kafka_cluster_topic",
	Doc:      "A topic in a Kafka cluster.",
	Service:  managed.Kafka,
	Parent:   clusters,
	ParentID: "cluster_id",
	Path:     "/topics",
	API:      managed.Collection{Noun: "Kafka topic", Unique: true, Paging: managed.Unpaged},
	Fields: kit.Fields{
		"location":             product.Location(managed.Kafka),
		"name":                 product.Needed("The name.").Once(),
		"replication_factor":   product.Count("On how many brokers each message is kept.").Or(3).Once(),
		"number_of_partitions": product.Count("Into how many parts it is split.").Or(3).Once(),
		"retention_time": product.Count("For how many milliseconds messages are kept.").Or(604_800_000).Once().
			As("logRetention.retentionTime"),
		"segment_bytes": product.Count("The size of each file of its log.").Or(1 << 30).Once().
			As("logRetention.segmentBytes"),
	},
	Holds: "all its messages",
}
