package products

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// The parts of examples. An assumed cluster's data center and LAN are assumed in turn, once something names them.
const (
	inLAN      = `"datacenterId":"$DATACENTER","lanId":"1"`
	anyLogin   = `"credentials":{"username":"keeper","password":"Assumed-secret-1!"}`
	anyKey     = `"AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="`
	anyCluster = `"instances":1,"cores":1,"connections":[{` + inLAN + `,"cidr":"192.168.200.2/24"}],` + anyLogin
	anyGateway = `"gatewayIP":"$IP","connections":[{` + inLAN + `,"ipv4CIDR":"192.168.200.2/24"}]`
	anyAction  = `{"amount":1,"amountType":"ABSOLUTE"}`
)

// examples hold, for each kind that may be assumed, what a create needs besides a name.
var examples = map[string]string{
	"pg_cluster": anyCluster + `,"location":"$LOCATION","postgresVersion":"16","ram":4096,"storageSize":10240,
		"storageType":"SSD Premium","synchronizationMode":"ASYNCHRONOUS","backupLocation":"eu-central-3"`,
	"pg_user":     `"password":"Assumed-secret-1!"`,
	"pg_database": `"owner":"keeper"`,
	"mongo_cluster": `"location":"$LOCATION","mongoDBVersion":"7.0","instances":1,"edition":"enterprise","cores":1,
		"ram":2048,"storageSize":10240,"storageType":"SSD Premium",
		"connections":[{` + inLAN + `,"cidrList":["192.168.200.2/24"]}]`,
	"mongo_user":      `"password":"Assumed-secret-1!"`,
	"mariadb_cluster": anyCluster + `,"mariadbVersion":"10.11","ram":4,"storageSize":10`,
	"inmemorydb_replicaset": `"version":"8.0","replicas":1,"resources":{"cores":1,"ram":4},"persistenceMode":"RDB",
		"evictionPolicy":"noeviction","connections":[{` + inLAN + `,"cidr":"192.168.200.2/24"}],` + anyLogin,
	"kafka_cluster": `"version":"3.9.0","size":"XS",
		"connections":[{` + inLAN + `,"brokerAddresses":["192.168.200.2/24","192.168.200.3/24","192.168.200.4/24"]}]`,
	"kafka_topic":              ``,
	"dns_zone":                 `"zoneName":"$ID.example"`,
	"dns_record":               `"type":"A","content":"$IP"`,
	"dns_reverse_record":       `"name":"assumed.example","ip":"$IP"`,
	"container_registry":       `"location":"$LOCATION"`,
	"container_registry_token": ``,
	"certificate": `"certificate":$CERTIFICATE,"certificateChain":$CERTIFICATE,
		"privateKey":"PRIVATE KEY"`,
	"auto_certificate_provider": `"email":"assumed@example.com","server":"https://acme.example"`,
	"auto_certificate":          `"provider":"$ID","commonName":"assumed.example","keyAlgorithm":"rsa4096"`,
	"vpn_ipsec_gateway":         anyGateway,
	"vpn_ipsec_tunnel": `"remoteHost":"assumed.example","auth":{"method":"PSK","psk":{"key":"assumed"}},"ike":{},
		"esp":{},"cloudNetworkCIDRs":["192.168.200.0/24"],"peerNetworkCIDRs":["192.168.201.0/24"]`,
	"vpn_wireguard_gateway": anyGateway + `,"interfaceIPv4CIDR":"172.31.0.1/24","privateKey":` + anyKey,
	"vpn_wireguard_peer":    `"allowedIPs":["172.31.0.2/32"],"publicKey":` + anyKey,
	"nfs_cluster":           `"connections":[{"datacenterId":"$DATACENTER","lan":"1","ipAddress":"192.168.200.2/24"}]`,
	"nfs_share":             `"clientGroups":[]`,
	"cdn_distribution": `"domain":"$ID.example","routingRules":[{"scheme":"http","prefix":"/","upstream":
		{"host":"assumed.example","caching":true,"waf":false,"sniMode":"origin","rateLimitClass":"R100"}}]`,
	"logging_pipeline": `"logs":[{"source":"generic","protocol":"http","tag":"http"},
		{"source":"generic","protocol":"tcp","tag":"tcp"}]`,
	"monitoring_pipeline":      ``,
	"object_storage_accesskey": ``,
	groupKind: `"datacenter":{"id":"$DATACENTER"},"minReplicaCount":0,"maxReplicaCount":1,
		"replicaConfiguration":{"cores":1,"ram":1024},"policy":{"metric":"INSTANCE_CPU_UTILIZATION_AVERAGE",
		"unit":"TOTAL","scaleInThreshold":20,"scaleOutThreshold":80,
		"scaleInAction":` + anyAction + `,"scaleOutAction":` + anyAction + `}`,
}

// backupKinds may be assumed too, though no client makes them.
var backupKinds = []string{"pg_backup", "mariadb_backup", "inmemorydb_snapshot"}

// Supplies reports whether a kind is one of the products'.
func Supplies(kind string) bool { return kinds[kind] != nil }

// Lacks is as in [kernel.Supplier]. It adds a child only to a parent that is assumed.
func (s Scope) Lacks(want kernel.Want) func() error {
	k := kinds[want.Kind].stored()
	_, assumable := examples[k.name]
	members, parent := s.all(k.name), s.find(k.parent, want.Within)
	if parent != nil {
		members = s.below(parent, k.name)
	}
	ip := want.Traits["ip"]
	switch {
	case !assumable && !slices.Contains(backupKinds, k.name), want.ID+want.Name+ip == "",
		k.parent != "" && (parent == nil || !s.IsAssumed(parent.ref())),
		want.Traits["covers"] != "" && s.inZone(strings.ToLower(want.Traits["covers"])),
		slices.ContainsFunc(members, func(it *item) bool { return it.meets(want) }):
		return nil
	case !assumable:
		return func() error { s.supplyBackup(k, want); return nil }
	}
	return func() error { return s.supply(k, parent, want) }
}

func (it *item) meets(want kernel.Want) bool {
	name, wanted := strings.ToLower(it.name()), strings.ToLower(want.Name)
	switch {
	case want.ID != "":
		return it.ID == want.ID
	case want.Name == "":
		return it.Props.Str("ip") == want.Traits["ip"]
	}
	return name == wanted || want.Traits["partial_match"] == "true" && strings.Contains(name, wanted)
}

func regionFor(want kernel.Want) string {
	a := kinds[want.Kind].api
	if len(a.regions) == 1 {
		return a.regions[0]
	}
	return wire.Metro(strings.ToLower(cmp.Or(want.Traits["location"], a.usualRegion, frankfurt[0])))
}

func (s Scope) supply(k *kind, parent *item, want kernel.Want) error {
	it := s.newItem(k.name, parent, cmp.Or(want.ID, s.Cloud.NewID()), nil)
	it.Region = cmp.Or(it.Region, regionFor(want))
	sent := s.example(it, want)
	parsed, no := s.parse(k.fields, sent, nil, "", true)
	if no != nil {
		return errors.New(no.message)
	}
	made := s.prepare(k, change{Scope: s, item: it, next: parsed, sent: sent})
	s.insert(it)
	made.commit(k)
	it.Phase = creating
	s.end(effect{Key: it.key()})
	return nil
}

func (s Scope) example(it *item, want kernel.Want) (sent props) {
	text := examples[it.Kind]
	for word, value := range map[string]string{"$ID": it.ID, "$LOCATION": it.Region, "$DATACENTER": derivedID(it.ID)} {
		text = strings.ReplaceAll(text, word, value)
	}
	if strings.Contains(text, "$IP") {
		text = strings.ReplaceAll(text, `"$IP"`, kernel.JSON(cmp.Or(want.Traits["ip"], s.Cloud.NewPublicIP())))
	}
	if strings.Contains(text, "$CERTIFICATE") {
		certificate, _ := selfSigned(it.ID, s.Now, "assumed.example")
		text = strings.ReplaceAll(text, "$CERTIFICATE", kernel.JSON(certificate))
	}
	_ = json.Unmarshal([]byte("{"+text+"}"), &sent) // A test makes every example.
	name := it.kind().nameField()
	sent[name] = cmp.Or(want.Name, sent.Str(name), "assumed")
	return sent
}

func (s Scope) supplyBackup(k *kind, want kernel.Want) {
	backup := s.newItem(k.name, nil, want.ID, props{
		"id": want.ID, "clusterId": derivedID(want.ID), "datacenterId": derivedID(want.ID), "isActive": false,
		"size": 4.0, "location": lists.First(backupRegions, anything),
		"earliestRecoveryTargetTime": kernel.Stamp(s.Now),
	})
	backup.Region, backup.Born, backup.Supplied = regionFor(want), true, true
	s.insert(backup)
}
