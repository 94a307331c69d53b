package products

import (
	"cmp"
	"time"

	"github.com/settle/settle/internal/sim/ionos/wire"
)

var (
	inMemoryVersions = []string{"6.2", "7.0", "7.2", "8.0", "8.1", "9.0", "9.1"} // [assumed]
	inMemoryRanges   = []string{"10.210.0.0/16", "10.212.0.0/14"}                // [sdk]
)

func persistenceMode() field { return choice("persistenceMode", "None", "AOF", "RDB", "RDB_AOF") }

func evictionPolicy() field {
	return choice("evictionPolicy",
		"noeviction", "allkeys-lru", "allkeys-lfu", "allkeys-random",
		"volatile-lru", "volatile-lfu", "volatile-random", "volatile-ttl",
	).must()
}

// inMemoryCredentials takes the hash of a password and, if plain, also the password itself. [sdk]
func inMemoryCredentials(plain bool) field {
	hash := matching("hash", "[0-9a-f]{64}")
	password := valid("password", "a SHA-256 hash of 64 lower-case hexadecimal digits", func(sent any) bool {
		text, _ := sent.(string)
		_, hashed := hash.read(wire.AsProps(sent)["hash"])
		return plain && text != "" || hashed && wire.AsProps(sent).Str("algorithm") == "SHA-256"
	})
	return record("credentials", username(`\w{2,16}`, "admin", "standby"), password.with(required|secret))
}

func inMemoryAPI() api {
	return api{
		title: "In-Memory DB", base: "/in-memory-db.*.ionos.com", regions: usual,
		style: polled("state", "message", "PROVISIONING"),
		kinds: []kind{inMemoryReplicaSet(), {
			name: "inmemorydb_snapshot", apiType: "snapshot", segment: "snapshots",
			decorate: func(_ call, it *item, answer props) { // This API has it all in the metadata. [sdk]
				metadata := adding(answer.Child("metadata"), it.Props, "datacenterId")
				metadata["replicasetId"] = it.Props["clusterId"]
				metadata["snapshotTime"] = it.Props["earliestRecoveryTargetTime"]
			},
		}},
	}
}

func inMemoryReplicaSet() kind {
	return kind{
		name: "inmemorydb_replicaset", apiType: "replicaset", segment: "replicasets", named: "displayName",
		methods: replaced, put: putCreates, repeatsID: true, takes: clusterTime, holdsData: true,
		network: databaseNetwork, filters: byDisplayName, addresses: dnsNameOf, decorate: dnsNameInMetadata,
		restartsOn: []string{"resources", "version"},
		fields: []field{ // [sdk]
			title("displayName"), version("version", inMemoryVersions), number("replicas", 1, 5).must(),
			record("resources", atLeast("cores", 1).must(), atLeast("ram", 1).must(), output("storage")).must(),
			persistenceMode().must(), evictionPolicy(), maintenanceWindow(), record("backup", text("location")),
			oneConnection(cidr("cidr", inMemoryRanges...)).with(fixed), inMemoryCredentials(true).must(),
			text("initialSnapshotId").with(fixed), output("dnsName").with(hidden),
		},
		check:  func(c change) *refusal { return c.checkSource("inmemorydb_snapshot", "initialSnapshotId") },
		accept: acceptInMemory,
		finish: onceReady(func(s Scope, set *item) {
			p := inMemoryFromStored(set.Props)
			s.addBackup("inmemorydb_snapshot", set, 150*time.Second, props{ // [assumed]
				"clusterName": p["name"], "datacenterId": p.At("connection.datacenterId"),
				"clusterVersion": p["version"],
				"location":       p.At("snapshot.location"), "snapshotSize": 0.5, "requiredSizeForRestore": 1.0,
			})
		}),
	}
}

// acceptInMemory works out the storage, which follows from the memory [sdk] by factors that are guesses. [assumed]
func acceptInMemory(c change) {
	factors := map[string]float64{"RDB": 2, "AOF": 4, "RDB_AOF": 8}
	c.next.Child("resources")["storage"] = c.next.Num("resources.ram") * factors[c.next.Str("persistenceMode")]
	if c.creating() {
		c.next["dnsName"] = hostName(c.item, "in-memory-db")
	}
}

// inMemoryV2API shows the same clusters as the older API, under the same ids. [tests]
func inMemoryV2API() api {
	return api{
		title: "In-Memory DB v2", base: "/in-memory-db.*.ionos.com/v2", regions: everywhere,
		style: polled("state", "statusMessage", "UPDATING"),
		kinds: []kind{
			inMemoryV2Cluster(),
			{
				name: "inmemorydb_snapshot_v2", storedAs: "inmemorydb_snapshot", apiType: "snapshot",
				segment:   "snapshots",
				stateless: true, filters: byCluster,
				fields: outputs(
					"clusterId", "clusterName", "datacenterId", "earliestRecoveryTargetTime",
					"latestRecoveryTargetTime",
					"location", "clusterVersion", "snapshotSize", "requiredSizeForRestore",
				),
			},
			versionCatalogue("inmemorydb_version", inMemoryVersions[2:]),
			locationCatalogue("inmemorydb_snapshot_location", "snapshot-locations"),
		},
	}
}

func inMemoryV2Cluster() kind {
	return kind{
		name: "inmemorydb_cluster_v2", storedAs: "inmemorydb_replicaset", apiType: "cluster", segment: "clusters",
		methods: replaced, put: putMayCreate, repeatsID: true, filters: byNameAndState,
		exactFilters: true, // Its description says that a part of a name will do, but its test needs the whole. [tests]
		fields: []field{ // [sdk]
			label("name"), text("description"), version("version", inMemoryVersions[2:]), maintenanceWindow().must(),
			record("instances",
				number("count", 1, 5).must(), atLeast("cores", 1).must(), atLeast("ram", 1).with(required|rising),
			).must(),
			connectionRecord("connection", cidr("primaryInstanceAddress", inMemoryRanges...).must()).must(),
			persistenceMode().or("None"), evictionPolicy(), flag("logsEnabled").or(false),
			flag("metricsEnabled").or(false),
			record("snapshot",
				choice("location", backupRegions...).with(required|fixed|growing),
				number("retentionDays", 1, 365).must(),
				listOf(number("snapshotHours", 0, 23), 1, 24).must(),
			).must(),
			inMemoryCredentials(false),
			record("restoreFromSnapshot", text("sourceSnapshotId"), instant("recoveryTargetDatetime")).with(hidden),
		},
		toStored: inMemoryToStored, fromStored: inMemoryFromStored, decorate: dnsNameInMetadata,
		check: func(c change) *refusal {
			return cmp.Or(keepCredentials(c),
				c.checkSource("inmemorydb_snapshot", "restoreFromSnapshot.sourceSnapshotId"))
		},
		accept: func(c change) {
			acceptInMemory(c)
			c.restoreInPlace("restoreFromSnapshot")
		},
	}
}

var sharedByInMemory = []string{
	"description", "version", "maintenanceWindow", "persistenceMode", "evictionPolicy", "logsEnabled", "metricsEnabled",
	"snapshot", "credentials", "restoreFromSnapshot",
}

func inMemoryToStored(p props) props {
	return adding(props{
		"displayName": p["name"], "replicas": p.At("instances.count"), "connections": storedConnections(p),
		"resources": object{"cores": p.At("instances.cores"), "ram": p.At("instances.ram")},
	}, p, sharedByInMemory...)
}

func inMemoryFromStored(p props) props {
	p = props{ // An older cluster keeps its snapshots for 7 days. [sdk]
		"snapshot":    object{"location": "eu-central-3", "retentionDays": 7.0, "snapshotHours": []any{0.0}},
		"logsEnabled": false, "metricsEnabled": false,
	}.With(p)
	return adding(props{
		"name": p["displayName"], "connection": firstConnection(p),
		"instances": object{"count": p["replicas"], "cores": p.At("resources.cores"), "ram": p.At("resources.ram")},
	}, p, sharedByInMemory...)
}
