package products

import (
	"cmp"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
)

var (
	mongoVersions = []string{"5.0", "6.0", "7.0", "8.0"} // [assumed]
	mongoEditions = []string{"playground", "business", "enterprise"}
	mongoSizes    = []string{"cores", "ram", "storageSize"}
)

func mongoAPI() api {
	versions := versionNames("mongoDBVersion", mongoVersions)
	return api{
		title: "MongoDB", base: "/databases/mongodb", takesPasswords: true, style: clustered("BUSY", "BUSY"),
		kinds:  []kind{mongoCluster(), mongoUser(), mongoTemplates()},
		routes: map[string]route{"GET /versions": versions, "GET /clusters/*/versions": versions},
	}
}

func mongoCluster() kind {
	return kind{
		name: "mongo_cluster", apiType: "cluster", segment: "clusters", named: "displayName", methods: patched,
		takes: clusterTime, holdsData: true, network: databaseNetwork, filters: byDisplayName,
		restartsOn: []string{"cores", "ram", "mongoDBVersion"},
		fields: []field{ // [sdk]
			title("displayName"), location(), version("mongoDBVersion", mongoVersions),
			number("instances", 1, 7).must(),
			choice("type", "replicaset", "sharded-cluster").or("replicaset"), number("shards", 2, 32),
			choice("edition", mongoEditions...), text("templateID"), maintenanceWindow(), output("connectionString"),
			atLeast("cores", 1), multiple("ram", megabytesPerGB, 2048), atLeast("storageSize", 1024).with(rising),
			choice("storageType", storageTypes...), oneConnection(listOf(cidr("cidrList", "10.233.114.0/24"), 1, many)),
			record("backup", text("location")),
			record("biConnector", flag("enabled").or(false), output("host"), output("port")),
			record("fromBackup", text("snapshotId"), instant("recoveryTargetTime")).with(fixed | hidden),
		},
		check: func(c change) *refusal { return cmp.Or(sizeMongo(c), checkMongoAddresses(c)) },
		accept: func(c change) {
			respellStorage(c)
			if c.creating() {
				c.next["connectionString"], c.Meta["health"] = "mongodb+srv://"+hostName(c.item, "mongodb"), "HEALTHY"
			}
			if connector := c.next.Child("biConnector"); connector.Is("enabled") {
				connector["host"], connector["port"] = "bi."+hostName(c.item, "mongodb"), "27015"
			}
		},
		addresses: func(it *item) []string { return []string{it.Props.Str("connectionString")} },
	}
}

// sizeMongo takes the sizes from the template, which only the enterprise edition does without. [docs]
func sizeMongo(c change) *refusal {
	if c.next.Str("edition") == "enterprise" {
		if c.sent.Has("templateID") {
			return invalid("templateID", "An enterprise cluster has no template")
		}
		delete(c.next, "templateID")
		for _, name := range append([]string{"storageType"}, mongoSizes...) {
			if !c.next.Has(name) {
				return invalid(name, "Attribute '%s' is required for the enterprise edition", name)
			}
		}
		return nil
	}
	if !c.creating() && !c.changes("templateID") {
		return nil
	}
	template := lists.First(c.catalogueOf(kinds["mongo_template"]), func(it *item) bool {
		return it.ID == c.next.Str("templateID")
	})
	if template == nil {
		return invalid("templateID", "There is no template '%s'", c.next.Str("templateID"))
	}
	adding(c.next, template.Props, "edition", "cores", "ram")
	c.next["storageSize"] = template.Props.Num("storageSize") * megabytesPerGB
	c.next["storageType"] = cmp.Or(c.next.Str("storageType"), "SSD Standard") // [assumed]
	rank := func(p props) int { return slices.Index(mongoEditions, p.Str("edition")) }
	if rank(c.next) < rank(c.old) ||
		slices.ContainsFunc(mongoSizes, func(name string) bool { return c.next.Num(name) < c.old.Num(name) }) {
		return invalid("templateID", "A cluster cannot move to a smaller template or edition") // [sdk]
	}
	return nil
}

func checkMongoAddresses(c change) *refusal {
	addresses := c.next.Strs("connections.0.cidrList")
	if !c.changes("connections") && !c.changes("instances") {
		return nil
	}
	for _, address := range addresses {
		if subnet, _ := wire.Range(addresses[0]).Addr().Prefix(24); !subnet.Contains(wire.Range(address).Addr()) {
			return invalid("connections.cidrList", "All addresses must be in one /24 network") // [sdk]
		}
	}
	if c.next.Str("type") == "replicaset" && len(addresses) != int(c.next.Num("instances")) { // [assumed]
		return invalid("connections.cidrList", "A replica set needs one address for each instance")
	}
	return nil
}

func mongoUser() kind {
	role := choice("role", // [spec]
		"read", "readWrite", "dbAdmin", "clusterMonitor", "readAnyDatabase", "readWriteAnyDatabase",
		"dbAdminAnyDatabase",
		"enableSharding", // [docs]
	)
	return kind{
		name: "mongo_user", apiType: "user", segment: "users", parent: "mongo_cluster", named: "username", byName: true,
		methods: patched, stateless: true, needsReadyParent: true, busiesParent: true, free: true,
		fields: []field{
			title("username").with(fixed), password(),
			listOf(record("roles", role.with(growing), text("database")), 0, many).or([]any{}),
		},
		check:    unique("username"),                                           // [assumed]
		decorate: func(_ call, _ *item, answer props) { delete(answer, "id") }, // [spec]
	}
}

func mongoTemplates() kind {
	template := func(id, name, edition string, cores, ram, storage float64) props {
		return props{
			"id": id, "name": "MongoDB " + name, "edition": edition, "cores": cores, "ram": ram, "storageSize": storage,
		}
	}
	return kind{
		name: "mongo_template", apiType: "template", segment: "templates", stateless: true,
		fields: outputs("name", "edition", "cores", "ram", "storageSize"),
		catalogue: []props{ // The three ids and the largest size are known. [tests] The rest is made up. [assumed]
			template("33457e53-1f8b-4ed2-8a12-2d42355aa759", "Playground", "playground", 1, 2048, 50),
			template("6b78ea06-ee0e-4689-998c-fc9c46e781f6", "Business XS", "business", 1, 2048, 50),
			template("", "Business S", "business", 2, 4096, 80),
			template("", "Business M", "business", 4, 8192, 160),
			template("", "Business L", "business", 8, 16384, 320),
			template("ea320e28-b973-457a-86c5-68c19dd06d3d", "Business 4XL_S", "business", 32, 131072, 2048),
		},
	}
}
