package products_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/products"
	"github.com/settle/settle/internal/sim/kernel"
)

const (
	password = "Hunter2Hunter2!"
	window   = `"maintenanceWindow":{"time":"02:00:00","dayOfTheWeek":"Monday"}`
	login    = `"credentials":{"username":"keeper","password":"` + password + `"}`
	wgKey    = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="

	pg, pgV2       = "/databases/postgresql/clusters", "/postgresql.de-fra.ionos.com/clusters"
	mongo, maria   = "/databases/mongodb/clusters", "/mariadb.de-fra.ionos.com/clusters"
	memory         = "/in-memory-db.de-fra.ionos.com/replicasets"
	memoryV2       = "/in-memory-db.de-fra.ionos.com/v2/clusters"
	kafka, nfs     = "/kafka.de-fra.ionos.com/clusters", "/nfs.de-fra.ionos.com/clusters"
	dns, certs     = "/dns.de-fra.ionos.com", "/certificate-manager.de-fra.ionos.com"
	vpn, cdn       = "/vpn.de-fra.ionos.com", "/cdn.de-fra.ionos.com/distributions"
	logs, metrics  = "/logging.de-fra.ionos.com/pipelines", "/monitoring.de-fra.ionos.com/pipelines"
	registries     = "/containerregistries/registries"
	keys, scalings = "/s3.ionos.com/accesskeys", "/autoscaling/groups"
)

// bodies holds valid properties for each collection at the top of an API.
var bodies = map[string]string{
	pg: `"displayName":"ledger","location":"de/fra/2","postgresVersion":"16","instances":1,"cores":1,"ram":4096,
		"storageSize":10240,"storageType":"SSD","synchronizationMode":"ASYNCHRONOUS",
		"connections":[{$LAN,"cidr":"192.168.1.2/24"}],` + login,
	pgV2: `"name":"orders","version":"17","instances":{"count":1,"cores":1,"ram":4,"storageSize":10},
		"connection":{$LAN,"primaryInstanceAddress":"192.168.1.3/24"},"replicationMode":"ASYNCHRONOUS",
		"credentials":{"username":"keeper","password":"` + password + `","database":"orders"},
		"backup":{"location":"eu-central-3","retentionDays":7},` + window,
	mongo: `"displayName":"shelf","location":"de/fra","mongoDBVersion":"7.0","instances":1,
		"templateID":"6b78ea06-ee0e-4689-998c-fc9c46e781f6","connections":[{$LAN,"cidrList":["192.168.1.4/24"]}]`,
	maria: `"displayName":"journal","mariadbVersion":"10.11","instances":1,"cores":1,"ram":4,"storageSize":10,
		"connections":[{$LAN,"cidr":"192.168.1.5/24"}],` + login,
	memory: `"displayName":"baskets","version":"7.2","replicas":1,"resources":{"cores":1,"ram":4},
		"persistenceMode":"RDB","evictionPolicy":"noeviction","connections":[{$LAN,"cidr":"192.168.1.6/24"}],` + login,
	memoryV2: `"name":"counters","version":"9.0","instances":{"count":1,"cores":1,"ram":4},
		"evictionPolicy":"noeviction",
		"connection":{$LAN,"primaryInstanceAddress":"192.168.1.7/24"},
		"snapshot":{"location":"eu-central-3","retentionDays":3,"snapshotHours":[1]},
		"credentials":{"username":"keeper",
			"password":{"algorithm":"SHA-256","hash":"` + strings.Repeat("a", 64) + `"}},` +
		window,
	kafka: `"name":"events","version":"3.9.0","size":"XS",
		"connections":[{$LAN,"brokerAddresses":["192.168.1.8/24","192.168.1.9/24","192.168.1.10/24"]}]`,
	nfs: `"name":"files","size":3,
		"connections":[{"datacenterId":"$DC","lan":"1","ipAddress":"192.168.1.11/24"}]`,
	dns + "/zones":       `"zoneName":"Orchard.example"`,
	certs + "/providers": `"name":"acme","email":"a@example.com","server":"https://acme.example"`,
	vpn + "/ipsecgateways": `"name":"office","gatewayIP":"$IP",
		"connections":[{$LAN,"ipv4CIDR":"192.168.1.12/24"}]`,
	vpn + "/wireguardgateways": `"name":"laptops","gatewayIP":"$IP2","privateKey":"` + wgKey + `",
		"connections":[{$LAN,"ipv4CIDR":"192.168.1.13/24"}]`,
	cdn: `"domain":"static.example","routingRules":[{"scheme":"http","prefix":"/",
		"upstream":{"host":"origin.example","caching":true,"waf":false,"sniMode":"origin","rateLimitClass":"R50"}}]`,
	logs:       `"name":"journals","logs":[{"source":"systemd","tag":"hosts","protocol":"tcp"}]`,
	metrics:    `"name":"gauges"`,
	registries: `"name":"images","location":"de/fra","apiSubnetAllowList":["192.0.2.1"]`,
	keys:       `"description":"backups"`,
	scalings: `"name":"workers","datacenter":{"id":"$DC"},"minReplicaCount":0,"maxReplicaCount":3,
		"policy":{"metric":"INSTANCE_CPU_UTILIZATION_AVERAGE","unit":"PER_MINUTE","range":"150s",
			"scaleInThreshold":20,"scaleOutThreshold":80,"scaleOutAction":{"amount":1,"amountType":"ABSOLUTE"},
			"scaleInAction":{"amount":1,"amountType":"ABSOLUTE","deleteVolumes":true}},
		"replicaConfiguration":{"cores":1,"ram":1024,"nics":[{"name":"eth","lan":1}],
			"volumes":[{"name":"boot","type":"HDD","size":10,"bootOrder":"AUTO","imageAlias":"ubuntu:latest",
				"imagePassword":"Hunter2Hunter2"}]}`,
}

func (r *rig) usual(collection string) string {
	r.Helper()
	return r.make(collection, bodies[collection])
}

// varied is the usual body with one text replaced.
func (r *rig) varied(collection, from, to string) string {
	r.Helper()
	if !strings.Contains(bodies[collection], from) {
		r.Fatalf("the body for %s has no %s", collection, from)
	}
	return strings.Replace(bodies[collection], from, to, 1)
}

// tour makes one of every kind, and returns their paths, with what is used before its users.
func (r *rig) tour() []string {
	var paths []string
	add := func(collection, properties string) string {
		paths = append(paths, r.make(collection, properties+bodies[collection]))
		return paths[len(paths)-1]
	}
	for _, collection := range []string{pgV2, maria, memory, memoryV2, cdn, logs, metrics, keys, scalings} {
		add(collection, "")
	}
	cluster := add(pg, "")
	add(cluster+"/users", `"username":"app","password":"`+password+`"`)
	add(cluster+"/databases", `"name":"app","owner":"app"`)
	add(add(mongo, "")+"/users", `"username":"app","password":"`+password+`","roles":[{"role":"read","database":"a"}]`)
	add(add(kafka, "")+"/topics", `"name":"clicks"`)
	add(add(nfs, "")+"/shares", `"name":"uploads","clientGroups":[{"hosts":["192.168.1.200"]}]`)
	add(add(dns+"/zones", "")+"/records", `"name":"www","type":"A","content":"$IP"`)
	add(dns+"/reverserecords", `"name":"www.orchard.example","ip":"$IP"`)
	add(add(registries, "")+"/tokens", `"name":"puller","scopes":[{"type":"repository","name":"*","actions":["pull"]}]`)
	add(add(vpn+"/ipsecgateways", "")+"/tunnels", `"name":"office","remoteHost":"203.0.113.7","ike":{},"esp":{},
		"auth":{"method":"PSK","psk":{"key":"`+password+`"}},
		"cloudNetworkCIDRs":["0.0.0.0/0"],"peerNetworkCIDRs":["::/0"]`)
	add(add(vpn+"/wireguardgateways", "")+"/peers", `"name":"laptop","allowedIPs":["172.21.0.2/32"],
		"publicKey":"`+strings.Repeat("A", 43)+`="`)
	issuer := idOf(add(certs+"/providers", ""))
	issued := r.get(add(certs+"/auto-certificates",
		`"name":"issued","provider":"`+issuer+`","commonName":"www.orchard.example","keyAlgorithm":"rsa4096"`))
	pem := r.get(certs + "/certificates/" + issued.Str("metadata.lastIssuedCertificate")).At("properties.certificate")
	add(certs+"/certificates",
		`"name":"own","certificate":`+kernel.JSON(pem)+`,"privateKey":"PRIVATE KEY `+password+`"`)
	return paths
}

func TestEveryKindIsMadeListedStoredAndDeleted(t *testing.T) {
	for _, options := range []kernel.Options{{}, {Strict: true}, {Speed: kernel.Instant}} {
		options.DataDir = t.TempDir()
		withRig(t, options, func(r *rig) {
			paths := r.tour()
			made := lists.Each(r.objects(), func(o kernel.Object) string { return o.Kind })
			if missing := lists.Without(products.Kinds(), made...); len(missing) > 0 {
				r.Errorf("the view lacks %v", missing)
			}
			before := lists.Each(paths, func(path string) string { return r.get(path).raw })
			if err := r.sim.Close(); err != nil {
				r.Fatal(err)
			}
			r.start(options)
			for i, path := range paths {
				got := r.get(path)
				if got.raw != before[i] {
					r.Errorf("%s read %s, and after a restart %s", path, before[i], got.raw)
				}
				state := got.Str("metadata.state") + got.Str("metadata.status")
				if !slices.Contains([]string{"AVAILABLE", "Running", ""}, state) {
					r.Errorf("%s is %s", path, state)
				}
				list := r.get(strings.TrimSuffix(path, "/"+idOf(path)))
				if !strings.Contains(list.raw, got.Str("href")) {
					r.Errorf("%s is not in its list: %s", path, list.raw)
				}
			}
			r.expectNoSecrets()
			for _, path := range slices.Backward(paths) {
				r.write("DELETE", path, "")
				wait()
				r.want(404, "GET", path, "")
			}
			if left := r.objects(); len(left) != 3 {
				r.Errorf("more is left than the data center, its LAN and the addresses: %v", left)
			}
		})
	}
}

func (r *rig) expectNoSecrets() {
	shown, _ := json.Marshal([]any{
		r.sim.Projects(), r.sim.Trace(0), r.sim.Events(0),
		lists.Each(r.seen, func(got reply) string { return got.raw }),
	})
	for _, secret := range []string{"Hunter2", wgKey, strings.Repeat("a", 64)} {
		if strings.Contains(string(shown), secret) {
			r.Errorf("an answer, the view, the trace or an event shows %s", secret)
		}
	}
}
