package products

import (
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

func mariaAPI() api {
	return api{
		title: "MariaDB", base: "/mariadb.*.ionos.com", regions: usual, style: clustered("CREATING", "UPDATING"),
		usualRegion: "de/txl",
		kinds: []kind{mariaCluster(), {
			name: "mariadb_backup", apiType: "backup", segment: "backups", stateless: true,
			fields: outputs("clusterId", "location", "earliestRecoveryTargetTime", "size", "baseBackups"),
		}},
		routes: map[string]route{"GET /clusters/*/backups": filtered("mariadb_backup", "clusterId")},
	}
}

func mariaCluster() kind {
	return kind{
		name: "mariadb_cluster", apiType: "cluster", segment: "clusters", named: "displayName", methods: patched,
		takes: clusterTime, holdsData: true, network: databaseNetwork, filters: byDisplayName, addresses: dnsNameOf,
		restartsOn: []string{"cores", "ram", "mariadbVersion"},
		fields: []field{
			matching("displayName", `[\w:. -]{1,63}`).must(), atLeast("ram", 4).must(), // [docs]
			number("storageSize", 10, 2000).with(required | rising),
			version("mariadbVersion", []string{"10.6", "10.11"}), // [sdk]
			number("instances", 1, 5).must(), atLeast("cores", 1).must(), maintenanceWindow(), output("dnsName"),
			oneConnection(cidr("cidr", "10.233.0.0/17")).with(fixed),
			record("backup", text("location").or("de")).with(fixed).picked(func(Scope) any { return object{} }),
			record("credentials", username(`[A-Za-z]\w{0,15}`, "mariadb", "admin", "standby"), password()).
				with(required | fixed | hidden),
			record("fromBackup", title("backupId"), instant("recoveryTargetTime")).with(fixed | hidden),
		},
		check: func(c change) *refusal { return c.checkSource("mariadb_backup", "fromBackup.backupId") },
		accept: func(c change) {
			if c.creating() {
				c.next["dnsName"] = hostName(c.item, "mariadb")
			}
		},
		finish: onceReady(func(s Scope, cluster *item) {
			s.addBackup("mariadb_backup", cluster, 270*time.Second, props{
				"location": cluster.Props.At("backup.location"), "size": 4.0,
				"baseBackups": []any{object{"created": kernel.Stamp(s.Now), "size": 4.0}},
			})
		}),
	}
}
