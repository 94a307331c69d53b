package products

import (
	"cmp"
	"math"
	"strings"
)

// postgresV2API shows the same clusters as the older API, under the same ids. [tests]
func postgresV2API() api {
	return api{
		title: "PostgreSQL v2", base: "/postgresql.*.ionos.com", regions: everywhere,
		style: polled("state", "statusMessage", "UPDATING"),
		kinds: []kind{
			postgresV2Cluster(),
			{
				name: "pg_backup_v2", storedAs: "pg_backup", apiType: "backup", segment: "backups", stateless: true,
				paging: endless, filters: byCluster,
				fields: outputs(
					"clusterId", "postgresClusterVersion", "isActive", "earliestRecoveryTargetTime",
					"latestRecoveryTargetTime", "location",
				),
				fromStored: func(p props) props { return p.With(props{"postgresClusterVersion": p["version"]}) },
			},
			versionCatalogue("pg_version", postgresVersions[2:]),
			locationCatalogue("pg_backup_location", "backup-locations"),
		},
	}
}

func postgresV2Cluster() kind {
	strong := valid("password", "8 characters with both cases, a digit and one of @$!%*?&", func(text string) bool {
		return len(text) >= 8 && text != strings.ToLower(text) && text != strings.ToUpper(text) &&
			strings.ContainsAny(text, "0123456789") && strings.ContainsAny(text, "@$!%*?&")
	})
	return kind{
		name: "pg_cluster_v2", storedAs: "pg_cluster", apiType: "cluster", segment: "clusters", methods: replaced,
		put: putMayCreate, repeatsID: true, paging: endless, filters: byNameAndState,
		fields: []field{ // [sdk]
			label("name"), text("description"), version("version", postgresVersions[2:]), maintenanceWindow().must(),
			record("instances",
				number("count", 1, 5).must(), atLeast("cores", 1).must(), atLeast("ram", 2).must(),
				number("storageSize", 2, 4096).with(required|rising),
			).must(),
			connectionRecord("connection", cidr("primaryInstanceAddress", "10.208.0.0/12").must()).must(),
			choice("replicationMode", "ASYNCHRONOUS", "STRICTLY_SYNCHRONOUS").must(),
			choice("connectionPooler", "DISABLED", "TRANSACTION", "SESSION").or("DISABLED"),
			flag("logsEnabled").or(false), flag("metricsEnabled").or(false),
			record("backup",
				choice("location", backupRegions...).with(required|fixed|growing),
				number("retentionDays", 1, 365).must(),
			).must(),
			record("credentials",
				username(`\w{1,16}`, systemUsers...), strong.with(required|secret),
				matching("database", `\w{1,63}`).must(),
			), // The user and the database are returned. [tests]
			record("restoreFromBackup", text("sourceBackupId"), instant("recoveryTargetDatetime")).with(hidden),
		},
		toStored: postgresToStored, fromStored: postgresFromStored, decorate: dnsNameInMetadata,
		check: func(c change) *refusal {
			return cmp.Or(keepCredentials(c), c.checkSource("pg_backup", "restoreFromBackup.sourceBackupId"))
		},
		accept: func(c change) {
			if c.creating() {
				c.next["storageType"] = "SSD Premium" // [assumed]
			}
			acceptPostgres(c)
			c.restoreInPlace("restoreFromBackup")
		},
	}
}

var sharedByPostgres = []string{
	"description", "maintenanceWindow", "logsEnabled", "metricsEnabled", "credentials", "restoreFromBackup",
}

func postgresToStored(p props) props {
	pooler := object{"enabled": false}
	if mode := p.Str("connectionPooler"); mode != "DISABLED" {
		pooler = object{"enabled": true, "poolMode": strings.ToLower(mode)}
	}
	return adding(props{
		"displayName": p["name"], "postgresVersion": p["version"], "instances": p.At("instances.count"),
		"cores": p.At("instances.cores"), "ram": p.Num("instances.ram") * megabytesPerGB,
		"storageSize": p.Num("instances.storageSize") * megabytesPerGB, "connections": storedConnections(p),
		"synchronizationMode": p["replicationMode"], "connectionPooler": pooler,
		"backupLocation": p.At("backup.location"), "retentionDays": p.At("backup.retentionDays"),
	}, p, sharedByPostgres...)
}

func postgresFromStored(p props) props {
	pooler := "DISABLED"
	if p.Is("connectionPooler.enabled") {
		pooler = strings.ToUpper(p.Str("connectionPooler.poolMode"))
	}
	p = props{"retentionDays": 7.0, "logsEnabled": false, "metricsEnabled": false}.With(p) // [assumed]
	return adding(props{
		"name": p["displayName"], "version": p["postgresVersion"], "connection": firstConnection(p),
		"instances": object{
			"count": p["instances"], "cores": p["cores"], "ram": p.Num("ram") / megabytesPerGB,
			"storageSize": math.Ceil(p.Num("storageSize") / megabytesPerGB),
		},
		"replicationMode": p["synchronizationMode"], "connectionPooler": pooler,
		"backup": object{"location": p["backupLocation"], "retentionDays": p["retentionDays"]},
	}, p, sharedByPostgres...)
}
