package products

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// What the database products share.

const megabytesPerGB = 1024

var (
	// clusterLocations are those that the APIs at api.ionos.com take. [docs]
	clusterLocations = append([]string{"de/fra/2"}, everywhere...)
	storageTypes     = []string{"HDD", "SSD", "SSD Standard", "SSD Premium"} // [sdk]
	// backupRegions are where the newer APIs keep backups. The tests use one. [assumed]
	backupRegions = []string{
		"eu-central-1", "eu-central-2", "eu-central-3", "eu-central-4", "eu-south-2", "us-central-1",
	}

	byDisplayName  = map[string]string{"filter.name": "properties.displayName"}
	byNameAndState = map[string]string{"filter.name": "properties.name", "filter.state": "metadata.state"}
	byCluster      = map[string]string{"filter.clusterId": "properties.clusterId"}

	databaseNetwork = &network{lan: "lanId", addresses: []string{"cidr", "cidrList"}, lingers: lockTime}
)

func location() field {
	return choice("location", clusterLocations...).with(required | fixed | growing)
}

func version(name string, versions []string) field {
	return choice(name, versions...).with(required | rising | growing)
}

// username refuses the names that a product keeps for itself. [sdk]
func username(pattern string, reserved ...string) field {
	f := matching("username", pattern)
	return valid(f.name, f.expected+", other than "+strings.Join(reserved, ", "), func(name string) bool {
		_, matches := f.read(name)
		return matches && !slices.Contains(reserved, name)
	}).must()
}

func password() field { return matching("password", ".{10,}").with(required | secret) } // [spec]

// hostName lies in a domain that resolves nowhere.
func hostName(it *item, service string) string {
	region := strings.ReplaceAll(it.Region, "/", "-")
	return fmt.Sprintf("%s.%s.%s.ionos.example", kernel.Digest(it.ID, 8), service, region)
}

func dnsNameOf(it *item) []string { return []string{it.Props.Str("dnsName")} }

// dnsNameInMetadata is where the newer APIs show it. [sdk]
func dnsNameInMetadata(_ call, it *item, answer props) {
	answer.Child("metadata")["dnsName"] = it.Props.Str("dnsName")
}

// respellStorage gives the new name of a storage type, under the switch. [assumed]
func respellStorage(c change) {
	if c.next.Str("storageType") == "SSD" && c.Strict(otherSpellings) {
		c.next["storageType"] = "SSD Premium"
	}
}

// addBackup makes a cluster's first backup, which shows after a while [tests] and outlives the cluster. [assumed]
func (s Scope) addBackup(kind string, cluster *item, after time.Duration, p props) *item {
	backup := s.spawn(kind, nil, p.With(props{"clusterId": cluster.ID}))
	backup.Region, backup.LagsUntil = cluster.Region, s.Now.Add(s.Scale(after))
	backup.Props["earliestRecoveryTargetTime"] = kernel.Stamp(backup.LagsUntil)
	return backup
}

// checkSource refuses a new cluster from a backup that does not exist. [assumed]
func (c change) checkSource(kind, path string) *refusal {
	if id := c.next.Str(path); c.creating() && id != "" && c.find(kind, id) == nil && !c.IsTwin {
		return invalid(path, "The backup %s does not exist", id)
	}
	return nil
}

// keepCredentials lets an update, but no create, leave the credentials out. [sdk]
func keepCredentials(c change) *refusal {
	switch {
	case c.sent.Has("credentials"):
	case c.creating():
		return invalid("credentials", "Attribute 'credentials' is required")
	default:
		adding(c.next, c.old, "credentials")
	}
	return nil
}

// restoreInPlace overwrites a cluster's data if an update names a time to go back to. [sdk]
func (c change) restoreInPlace(property string) {
	if !c.creating() && c.sent.Has(property+".recoveryTargetDatetime") && len(c.sent.Child(property)) == 1 {
		c.wipes++
	}
}

func outputs(names ...string) []field { return lists.Each(names, output) }

// versionCatalogue is the list of versions that the newer APIs have. [sdk]
func versionCatalogue(name string, versions []string) kind {
	k := kind{
		name: name, apiType: "version", segment: "versions", named: "version", stateless: true,
		fields: outputs("version", "status", "comment", "canUpgradeTo"),
	}
	for i, version := range versions {
		k.catalogue = append(k.catalogue, props{
			"version": version, "status": "SUPPORTED", "comment": "This version is supported.",
			"canUpgradeTo": wire.List(versions[i+1:]...),
		})
	}
	return k
}

func locationCatalogue(name, segment string) kind {
	return kind{
		name: name, apiType: strings.TrimSuffix(segment, "s"), segment: segment, named: "location", stateless: true,
		fields:    outputs("location"),
		catalogue: lists.Each(backupRegions, func(region string) props { return props{"location": region} }),
	}
}

// firstConnection gives a stored connection as the newer APIs word it, and storedConnections does the reverse.
func firstConnection(p props) object {
	return object{
		"datacenterId": p.At("connections.0.datacenterId"), "lanId": p.At("connections.0.lanId"),
		"primaryInstanceAddress": p.At("connections.0.cidr"),
	}
}

func storedConnections(p props) []any {
	return []any{object{
		"datacenterId": p.At("connection.datacenterId"), "lanId": p.At("connection.lanId"),
		"cidr": p.At("connection.primaryInstanceAddress"),
	}}
}

// adding copies the named properties, which two APIs word alike.
func adding(to, from props, names ...string) props {
	for _, name := range names {
		to[name] = from[name]
	}
	return to
}
