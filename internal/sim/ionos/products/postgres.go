package products

import (
	"cmp"
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

var (
	postgresVersions = []string{"12", "13", "14", "15", "16", "17", "18"} // [assumed]
	systemUsers      = []string{"postgres", "admin", "standby"}           // [sdk]
	systemDatabases  = []string{"postgres", "template0", "template1"}     // There are three. [tests]
)

func postgresAPI() api {
	versions := versionNames("postgresVersion", postgresVersions)
	return api{
		title: "PostgreSQL", base: "/databases/postgresql", takesPasswords: true, style: clustered("BUSY", "BUSY"),
		kinds: []kind{postgresCluster(), postgresUser(), postgresDatabase(), {
			name: "pg_backup", apiType: "backup", segment: "clusters/backups",
			fields: outputs("id", "clusterId", "version", "isActive", "earliestRecoveryTargetTime", "size", "location"),
		}},
		routes: map[string]route{
			"GET /versions": versions, "GET /clusters/*/versions": versions, // [sdk]
			"GET /clusters/postgresversions": versions, "GET /clusters/*/postgresversions": versions, // [spec]
			"GET /clusters/backups":   filtered("pg_backup", "clusterId"),
			"GET /clusters/*/backups": filtered("pg_backup", "clusterId"),
		},
	}
}

func postgresCluster() kind {
	return kind{
		name: "pg_cluster", apiType: "cluster", segment: "clusters", named: "displayName", methods: patched,
		takes: clusterTime, holdsData: true, network: databaseNetwork, filters: byDisplayName, addresses: dnsNameOf,
		restartsOn: []string{"cores", "ram", "postgresVersion"},
		fields: []field{ // [spec]
			title("displayName"), location(), number("instances", 1, 5).must(), atLeast("cores", 1).must(),
			multiple("ram", megabytesPerGB, 2048).must(), maintenanceWindow(), output("dnsName"),
			version("postgresVersion", postgresVersions),
			number("storageSize", 2048, 2097152).with(required | rising), // Storage and version only rise. [assumed]
			choice("storageType", storageTypes...).with(required | fixed),
			listOf(connectionRecord("connections", cidr("cidr", "10.233.0.0/17").must()), 0, 1).must(),
			text("backupLocation").with(fixed).picked(func(Scope) any { return "de" }),
			choice("synchronizationMode", "ASYNCHRONOUS", "STRICTLY_SYNCHRONOUS").must(), // [sdk]
			record("connectionPooler", flag("enabled").or(false), choice("poolMode", "transaction", "session").
				or("transaction")).or(object{}),
			record("credentials", username(".+", systemUsers...), password()).with(required | fixed | hidden),
			record("fromBackup", title("backupId"), instant("recoveryTargetTime")).with(fixed | hidden),
		},
		check: func(c change) *refusal { return c.checkSource("pg_backup", "fromBackup.backupId") },
		accept: func(c change) {
			respellStorage(c)
			acceptPostgres(c)
		},
		finish: onceReady(func(s Scope, cluster *item) {
			backup := s.addBackup("pg_backup", cluster, 150*time.Second, props{
				"version": cluster.Props["postgresVersion"], "location": cluster.Props["backupLocation"],
				"isActive": true, "size": 4.0,
			})
			backup.Props["id"] = backup.ID
		}),
		removed: func(s Scope, cluster *item) {
			for _, backup := range s.all("pg_backup") {
				if backup.Props.Str("clusterId") == cluster.ID {
					backup.Props["isActive"], backup.Props["latestRecoveryTargetTime"] = false, kernel.Stamp(s.Now)
				}
			}
		},
	}
}

// acceptPostgres gives a cluster its name, and the user and database of its credentials if they are missing. [sdk]
func acceptPostgres(c change) {
	if c.creating() {
		c.next["location"] = c.Region // So de/fra/2 reads back as de/fra. [tests]
		c.next["dnsName"] = hostName(c.item, "postgresql")
		c.spawn("pg_user", c.item, props{"username": systemUsers[0], "system": true})
		for _, name := range systemDatabases {
			c.spawn("pg_database", c.item, props{"name": name, "owner": systemUsers[0]})
		}
	}
	if !c.sent.Has("credentials") {
		return
	}
	name, database := c.next.Str("credentials.username"), c.next.Str("credentials.database")
	user := c.childNamed(c.item, "pg_user", name)
	if user == nil {
		user = c.provide("pg_user", c.item, props{"username": name, "system": false})
	}
	user.Props["password"] = c.next.At("credentials.password")
	if database != "" && c.childNamed(c.item, "pg_database", database) == nil {
		c.provide("pg_database", c.item, props{"name": database, "owner": name})
	}
}

func (s *Store) childNamed(parent *item, kind, name string) *item {
	return lists.First(s.below(parent, kind), func(child *item) bool { return child.name() == name })
}

func postgresUser() kind {
	checkOrdinary := func(user *item) *refusal {
		if user.Props.Is("system") { // [sdk]
			return invalid("username", "A system user cannot be changed or deleted")
		}
		return nil
	}
	return kind{
		name: "pg_user", apiType: "user", segment: "users", parent: "pg_cluster", named: "username", byName: true,
		methods: patched, stateless: true, needsReadyParent: true, busiesParent: true,
		silentDelete: true, free: true,
		fields: []field{username(".+", systemUsers...).with(fixed), password(), output("system").or(false)}, // [sdk]
		check: func(c change) *refusal {
			return cmp.Or(checkOrdinary(c.item), unique("username")(c)) // [assumed]
		},
		release: func(s Scope, user *item) *refusal {
			cluster := s.parentOf(user)
			if s.Now.Before(cluster.ShakenUntil) { // Deletes in quick succession answer 500. [report]
				return errInternal
			}
			if slices.ContainsFunc(s.below(cluster, "pg_database"), func(database *item) bool {
				return database.Props.Str("owner") == user.name()
			}) {
				return invalid("username", "The user '%s' owns a database", user.name()) // [assumed]
			}
			return checkOrdinary(user)
		},
		loaded:  builtInIf(func(user *item) bool { return user.Props.Is("system") }),
		removed: func(s Scope, user *item) { s.parentOf(user).ShakenUntil = s.Now.Add(s.Scale(childTime)) },
	}
}

func postgresDatabase() kind {
	return kind{
		name: "pg_database", apiType: "database", segment: "databases", parent: "pg_cluster", byName: true,
		methods: unchanged, stateless: true, needsReadyParent: true, busiesParent: true,
		silentDelete: true, holdsData: true, free: true,
		fields: []field{title("name"), title("owner")}, // [sdk]
		loaded: builtInIf(func(database *item) bool { return slices.Contains(systemDatabases, database.name()) }),
		check: func(c change) *refusal {
			if c.childNamed(c.parentOf(c.item), "pg_user", c.next.Str("owner")) == nil { // [assumed]
				return invalid("owner", "The user '%s' does not exist", c.next.Str("owner"))
			}
			return unique("name")(c) // [assumed]
		},
	}
}
