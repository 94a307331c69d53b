package ionos

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web/page"
)

// drawing is the text of the dashboard's drawing, without its timeline and log.
func (r *rig) drawing() string {
	var out strings.Builder
	if err := page.Templates().ExecuteTemplate(&out, "scene", page.Take(r.sim).Scene()); err != nil {
		r.Fatal(err)
	}
	markup := regexp.MustCompile(`(?s)<div class="drawing.*?<h3>Timeline`).FindString(out.String())
	return html.UnescapeString(strings.Join(
		strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(markup, " ")), " ",
	))
}

// drawnAs gives, for each resource of the provider, a pattern for what it made.
var drawnAs = map[string]string{
	"datacenter":                         `datacenter tour`,
	"datacenter_nsg_selection":           `defaultSecurityGroupId security_group:group`,
	"lan":                                `LAN private .*pcc cross_connect:link`,
	"private_crossconnect":               `link cross connect`,
	"ipblock":                            `block ipblock`,
	"ipfailover":                         `ipFailover \S*ipblock:block\[0\]\S*nic:second`,
	"server":                             `web server`,
	"vcpu_server":                        `vcpu server`,
	"cube_server":                        `cube server`,
	"gpu_server":                         `gpu server`,
	"server_boot_device_selection":       `bootVolume \S*volume:data`,
	"volume":                             `volume boot \([^)]*\), data \([^)]*size: 10`,
	"snapshot":                           `copy snapshot`,
	"nic":                                `NIC second \([^)]*lan: lan:public`,
	"firewall":                           `firewall rule \S+ \([^)]*protocol: ICMP`,
	"nsg":                                `group security group`,
	"nsg_firewallrule":                   `firewall rule tunnel \([^)]*protocol: GRE`,
	"natgateway":                         `nat NAT gateway`,
	"natgateway_rule":                    `NAT gateway rule out \([^)]*sourceSubnet: 10.0.0.0/24`,
	"loadbalancer":                       `classic load balancer`,
	"networkloadbalancer":                `nlb network load balancer`,
	"networkloadbalancer_forwardingrule": `network load balancer rule rule \([^)]*algorithm: RANDOM`,
	"application_loadbalancer":           `alb application load balancer`,
	"application_loadbalancer_forwardingrule": `application load balancer rule rule \([^)]*target_group:targets`,
	"target_group":  `targets target group`,
	"k8s_cluster":   `cluster k8s cluster`,
	"k8s_node_pool": `k8s node pool pool \([^)]*nodeCount: 1`,
	"user":          `a@example.com user`,
	"s3_key":        `S3 key \w{20} \(active: true`,
	"group":         `team group`,
	"share":         `share datacenter:tour \(editPrivilege: true`,
	"backup_unit":   `backup backup unit`,
}

func TestTheDashboardShowsEveryResourceOfTheProvider(t *testing.T) {
	if len(drawnAs) != 32 {
		t.Errorf("%d resources are looked for", len(drawnAs))
	}
	withRig(t, kernel.Options{}, func(r *rig) {
		paths := r.tour()
		dc, block, lan, server := paths[0], paths[1], paths[3], paths[5]
		nic, volume, group := paths[6], paths[9], paths[12]
		templated := func(name, template, disk string) {
			r.settle("POST", dc+"/servers", `{"properties":{"name":"`+name+`",
				"type":"`+name+`","templateUuid":"`+template+`"},
				"entities":{"volumes":{"items":[{"properties":{"type":"`+disk+`","licenceType":"LINUX"}}]}}}`)
		}
		templated("cube", cubeTemplates[0].id, "DAS")
		templated("gpu", gpuTemplateID, "SSD Premium")
		r.make(dc+"/servers", `"name":"vcpu","type":"VCPU","cores":1,"ram":1024`)
		r.make(group+"/rules", `"name":"tunnel","protocol":"GRE"`)
		r.settle("PATCH", dc, `{"defaultSecurityGroupId":"`+idOf(group)+`"}`)
		r.settle("PATCH", server, `{"bootVolume":{"id":"`+idOf(volume)+`"}}`)
		r.settle(
			"PATCH", lan,
			`{"ipFailover":[{"ip":"`+r.get(block).Child("properties").Strs("ips")[0]+`","nicUuid":"`+idOf(nic)+`"}]}`,
		)

		drawing := r.drawing()
		for resource, pattern := range drawnAs {
			if !regexp.MustCompile(pattern).MatchString(drawing) {
				r.Errorf("%s is not drawn as %s", resource, pattern)
			}
		}
		if r.Failed() || strings.Contains(drawing, "Hunter2") {
			r.Errorf("the drawing says: %s", drawing)
		}
	})
}

// Every data center's first private NIC has the same address.
func TestAPrivateAddressIsNamedAfterTheNICOfItsOwnDatacenter(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		for _, name := range []string{"a", "b", "c"} {
			server := r.make(r.datacenter(name)+"/servers", `"cores":1,"ram":1024`)
			nic := r.make(server+"/nics", `"name":"`+name+`","lan":1`)
			r.make(nic+"/firewallrules", `"name":"`+name+`","protocol":"TCP","targetIp":"10.7.2.11"`)
		}
		r.make(
			"/targetgroups",
			`"name":"a","algorithm":"RANDOM","protocol":"HTTP","targets":[{"ip":"10.7.2.11","port":80,"weight":1}]`,
		)
		for range 10 {
			for _, o := range r.view().Objects {
				if shown := o.Settings["targetIp"] + o.Settings["targets"]; shown != "" &&
					!strings.Contains(shown, "nic:"+o.Name+"[0]") {
					r.Fatalf("the %s %s points to %s", o.Kind, o.Name, shown)
				}
			}
		}
	})
}
