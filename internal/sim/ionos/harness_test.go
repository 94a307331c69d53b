package ionos

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

const origin = "http://127.0.0.1"

// rig talks to a simulator with no socket, under a fake clock.
type rig struct {
	*testing.T
	sim *kernel.Sim
	// seen is every exchange so far.
	seen []reply
}

type reply struct {
	props
	method, path, sent, raw string
	status                  int
	header                  http.Header
}

func withRig(t *testing.T, options kernel.Options, test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t}
		r.start(options)
		defer func() { _ = r.sim.Close() }()
		test(r)
	})
}

func (r *rig) start(options kernel.Options) {
	var err error
	if r.sim, err = kernel.New(options, Cloud{}); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) set(conditions kernel.Conditions) {
	if err := r.sim.SetConditions(conditions); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) do(method, path, body string) reply {
	r.Helper()
	req, _ := http.NewRequest(method, origin+Prefix+path, strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer test")
	req.Header.Set("User-Agent", "rig")
	response, err := r.sim.RoundTrip(req)
	if err == nil && method != http.MethodGet && r.sim.Options().DataDir != "" {
		err = r.sim.CheckStored()
	}
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	raw, _ := io.ReadAll(response.Body)
	got := reply{
		method: method, path: path, sent: body, raw: string(raw), status: response.StatusCode, header: response.Header,
	}
	_ = json.Unmarshal(raw, &got.props) // Not every answer is an object.
	r.seen = append(r.seen, got)
	return got
}

func (r *rig) want(status int, method, path, body string) reply {
	r.Helper()
	got := r.do(method, path, body)
	if got.status != status {
		r.Fatalf("%s %s answered %d, not %d: %s", method, path, got.status, status, got.raw)
	}
	return got
}

func (r *rig) get(path string) reply { r.Helper(); return r.want(200, "GET", path, "") }

func (r *rig) property(path, name string) string {
	r.Helper()
	return wire.Text(r.get(path).Child("properties")[name])
}

func (r *rig) statusOf(write reply) string {
	r.Helper()
	return r.get(strings.TrimPrefix(write.header.Get("Location"), origin+Prefix)).Child("metadata").Str("status")
}

// settle makes a write, lets it finish and demands that it succeed.
func (r *rig) settle(method, path, body string) reply {
	r.Helper()
	got := r.do(method, path, body)
	if got.status > 299 {
		r.Fatalf("%s %s: %s", method, path, got.raw)
	}
	time.Sleep(10 * time.Minute)
	untracked := r.sim.Options().Strict && strings.HasPrefix(path, "/backupunits")
	if got.header.Get("Location") != "" && !untracked && r.statusOf(got) != statusDone {
		r.Fatalf("%s %s: %s", method, path, r.seen[len(r.seen)-1].raw)
	}
	return got
}

// make creates an entity from its properties and returns its path.
func (r *rig) make(collection, properties string) string {
	r.Helper()
	return r.settle("POST", collection, `{"properties":{`+properties+`}}`).at()
}

func (got reply) at() string { return strings.TrimPrefix(got.Str("href"), origin+Prefix) }

func (r *rig) datacenter(name string) string {
	return r.make("/datacenters", `"name":"`+name+`","location":"de/fra"`)
}

func (r *rig) view() kernel.View { return r.sim.Projects()[0].Clouds["ionos"] }

func idOf(path string) string { return path[strings.LastIndex(path, "/")+1:] }

const compositeServer = `{"properties":{"name":"web","cores":1,"ram":1024},"entities":{
	"volumes":{"items":[{"properties":{"name":"boot","size":5,"imageAlias":"ubuntu:latest",
		"imagePassword":"Hunter2Hunter2"}}]},
	"nics":{"items":[{"properties":{"name":"eth","lan":1},
		"entities":{"firewallrules":{"items":[{"properties":{"protocol":"TCP"}}]}}}]}}}`

// tour makes one of every kind, and returns their paths, parents first.
func (r *rig) tour() []string {
	var paths []string
	add := func(path string) string { paths = append(paths, path); return path }
	dc := add(r.datacenter("tour"))
	block := add(r.make("/ipblocks", `"name":"block","location":"de/fra","size":3`))
	ips := r.get(block).Child("properties").Strs("ips")
	pcc := add(r.make("/pccs", `"name":"link"`))
	add(r.make(dc+"/lans", `"name":"public","public":true,"ipv6CidrBlock":"AUTO"`))
	add(r.make(dc+"/lans", `"name":"private","pcc":"`+idOf(pcc)+`"`))
	server := add(r.settle("POST", dc+"/servers", compositeServer).at())
	nic := add(r.make(server+"/nics", `"name":"second","lan":1,"ips":["`+ips[0]+`"]`))
	add(r.make(nic+"/firewallrules", `"protocol":"ICMP","icmpType":0`))
	add(r.make(nic+"/flowlogs", `"name":"log","bucket":"b","action":"ALL","direction":"INGRESS"`))
	volume := add(r.make(dc+"/volumes", `"name":"data","size":10,"licenceType":"other"`))
	r.settle("POST", server+"/volumes", `{"id":"`+idOf(volume)+`"}`)
	add(r.make(server+"/labels", `"key":"role","value":"web"`))
	add(r.make(volume+"/create-snapshot", `"name":"copy"`))
	group := add(r.make(dc+"/securitygroups", `"name":"group"`))
	r.settle("PUT", nic+"/securitygroups", `{"ids":["`+idOf(group)+`"]}`)
	nat := add(r.make(dc+"/natgateways", `"name":"nat","publicIps":["`+ips[1]+`"],"lans":[{"id":2}]`))
	add(r.make(nat+"/rules", `"name":"out","sourceSubnet":"10.0.0.0/24","publicIp":"`+ips[1]+`"`))
	add(r.make(dc+"/loadbalancers", `"name":"classic"`))
	nlb := add(r.make(dc+"/networkloadbalancers", `"name":"nlb","listenerLan":1,"targetLan":2,"ips":["`+ips[2]+`"]`))
	listener := `"name":"rule","listenerIp":"10.0.0.1","listenerPort":80,`
	add(r.make(
		nlb+"/forwardingrules",
		listener+`"algorithm":"RANDOM","protocol":"TCP","targets":[{"ip":"10.0.0.2","port":80,"weight":1}]`,
	))
	targets := add(r.make("/targetgroups", `"name":"targets","algorithm":"RANDOM","protocol":"HTTP"`))
	alb := add(r.make(dc+"/applicationloadbalancers", `"name":"alb","listenerLan":1,"targetLan":2`))
	add(r.make(
		alb+"/forwardingrules",
		listener+`"protocol":"HTTP","httpRules":[{"name":"all","type":"FORWARD","targetGroup":"`+idOf(targets)+`"}]`,
	))
	cluster := add(r.make("/k8s", `"name":"cluster"`))
	add(r.make(cluster+"/nodepools", `"name":"pool","datacenterId":"`+idOf(dc)+`",
		"nodeCount":1,"coresCount":1,"ramSize":2048,
		"availabilityZone":"AUTO","storageType":"HDD","storageSize":10,"lans":[{"id":2}]`))
	user := add(r.make(
		"/um/users", `"firstname":"a","lastname":"b","email":"a@example.com","password":"Hunter2Hunter2"`,
	))
	add(r.settle("POST", user+"/s3keys", "").at())
	team := add(r.make("/um/groups", `"name":"team"`))
	r.settle("POST", team+"/users", `{"id":"`+idOf(user)+`"}`)
	add(r.make(team+"/shares/"+idOf(dc), `"editPrivilege":true`))
	add(r.make("/backupunits", `"name":"backup","password":"Hunter2Hunter2","email":"a@example.com"`))
	return paths
}
