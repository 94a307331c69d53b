package products

const gibPerTiB = 1024

func nfsAPI() api {
	return api{
		title: "NFS", base: "/nfs.*.ionos.com", regions: usual,
		style: polled("status", "statusMessage", "PROVISIONING"),
		kinds: []kind{nfsCluster(), nfsShare()},
	}
}

func nfsCluster() kind {
	return kind{
		name: "nfs_cluster", apiType: "cluster", segment: "clusters", methods: replaced, put: putMayCreate,
		repeatsID: true, takes: clusterTime, holdsData: true,
		network: &network{lan: "lan", addresses: []string{"ipAddress"}, lingers: lockTime},
		filters: map[string]string{"filter.datacenterId": "properties.connections.0.datacenterId"},
		fields: []field{ // [sdk]
			title("name"), atLeast("size", 1).or(2.0), choice("sizeUnit", "TiB", "GiB").or("TiB"),
			record("nfs", choice("minVersion", "4.2").or("4.2")).or(object{}),
			listOf(record("connections", title("datacenterId"), title("lan"), cidr("ipAddress").must()), 1, 1).
				with(required | fixed), // [docs]
		},
		check: checkNFSSize,
		accept: func(c change) {
			c.Meta["used"] = 0.0
			if size := sizeInGiB(c.next); int(size)%gibPerTiB == 0 && c.Strict(otherSpellings) { // [assumed]
				c.next["size"], c.next["sizeUnit"] = size/gibPerTiB, "TiB"
			}
		},
		release: func(s Scope, cluster *item) *refusal {
			if len(s.below(cluster, "nfs_share")) > 0 { // A delete can answer 409 [sdk], for this reason. [assumed]
				return conflict("The cluster still has shares")
			}
			return nil
		},
	}
}

func sizeInGiB(p props) float64 {
	if p.Str("sizeUnit") == "GiB" {
		return p.Num("size")
	}
	return p.Num("size") * gibPerTiB
}

func checkNFSSize(c change) *refusal { // [sdk]
	switch size := sizeInGiB(c.next); {
	case size < 2*gibPerTiB || size > 42*gibPerTiB:
		return invalid("size", "The size must be from 2 to 42 TiB")
	case size < sizeInGiB(c.old):
		return invalid("size", "The size cannot be lowered")
	}
	return nil
}

func nfsShare() kind {
	const nobody = 65534.0
	return kind{
		name: "nfs_share", apiType: "share", segment: "shares", parent: "nfs_cluster", methods: replaced,
		put: putMayCreate, repeatsID: true, takes: childTime, holdsData: true, free: true,
		fields: []field{ // [sdk]
			title("name"), atLeast("quota", 0).or(0.0), atLeast("uid", 0).or(nobody), atLeast("gid", 0).or(nobody),
			listOf(record("clientGroups",
				text("description"), listOf(cidr("ipNetworks"), 0, many), listOf(text("hosts"), 0, many),
				record("nfs",
					choice("squash", "none", "root-anonymous", "all-anonymous").with(blankable).or("none"), // [assumed]
				).or(object{}),
			), 0, many).must(),
		},
		accept: func(c change) { c.Meta["nfsPath"] = "/" + c.ID }, // [sdk]
	}
}
