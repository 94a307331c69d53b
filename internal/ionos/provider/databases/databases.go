// Package databases declares the clusters of PostgreSQL, MongoDB, MariaDB and In-Memory DB, and their users.
package databases

import (
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
)

// Resources declares them all.
func Resources() []kit.Resource {
	return append(postgresResources(), product.Resources(
		postgresUsers, postgresDatabases, mongoClusters, mongoUsers, mariaClusters, replicaSets, inMemoryClusters,
	)...)
}

// Sources declares their data sources.
func Sources() []kit.DataSource {
	return slices.Concat(
		postgresSources(), postgresV2Sources(), mongoSources(), mariaSources(), replicaSetSources(), inMemorySources(),
	)
}

const allItsData = "all its data"

// clusterFields are what the clusters of the first APIs have in common.
var clusterFields = kit.Fields{
	"display_name":       product.Needed("The name. It need not be unique."),
	"maintenance_window": product.WindowBlock,
}

// connections joins a cluster to a LAN.
var connections = kit.Blocks("The LAN that it is reached in.", product.InLAN("lan_id", kit.Fields{
	"cidr": product.Range("Its address there, such as `192.168.1.10/24`.").Required(),
})).Items(1, 1)

var firstUser = product.One("The first user.", kit.Fields{
	"username": product.Needed("The name."),
	"password": product.Secret("The password."),
}).Once().Unreadable()

var (
	dnsName     = product.Shown("The name that leads to it.", "dnsName")
	dnsNameOfV2 = dnsName.As("metadata.dnsName")
)

// storageType knows that SSD is the old name of SSD Premium.
var storageType = kit.Choice("The kind of disk.", "HDD", "SSD", "SSD Standard", "SSD Premium").
	Same(func(a, b string) bool {
		short := func(name string) string { return strings.TrimSuffix(strings.ToLower(name), " premium") }
		return short(a) == short(b)
	})

// inCluster is how the first APIs treat a cluster's users and databases.
func inCluster(noun string) managed.Collection {
	return managed.Collection{
		Noun: noun, Unique: true, Named: true, Stateless: true, OccupiesParent: true, Update: managed.Patch,
	}
}
