package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

func title(o kernel.Object) string { return cmp.Or(o.Name, o.ID) }

// spellings are for the parts of a kind that are no plain words.
var spellings = map[string]string{
	"ip": "IP", "ssh": "SSH", "dns": "DNS", "ptr": "PTR", "iso": "ISO", "lan": "LAN", "nic": "NIC", "nat": "NAT",
	"cdn": "CDN", "nfs": "NFS", "vpn": "VPN", "s3": "S3", "ipsec": "IPsec", "wireguard": "WireGuard",
	"pg": "PostgreSQL", "mongo": "MongoDB", "mariadb": "MariaDB", "kafka": "Kafka", "inmemorydb": "in-memory DB",
	"replicaset": "replica set", "accesskey": "access key",
}

func words(kind string) string {
	return strings.Join(lists.Each(strings.Split(kind, "_"), func(part string) string {
		return cmp.Or(spellings[part], part)
	}), " ")
}

func counts(objects []kernel.Object) string { return strings.Join(countsByKind(objects), " · ") }

func countsByKind(objects []kernel.Object) (parts []string) {
	byKind := map[string]int{}
	for _, object := range objects {
		byKind[words(object.Kind)]++
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		part := fmt.Sprintf("%d %s", byKind[kind], kind)
		if byKind[kind] > 1 {
			part = plural(part)
		}
		parts = append(parts, part)
	}
	return parts
}

func plural(noun string) string {
	if strings.HasSuffix(noun, "x") {
		return noun + "es"
	}
	if stem, found := strings.CutSuffix(noun, "ry"); found {
		return stem + "ries"
	}
	return noun + "s"
}
