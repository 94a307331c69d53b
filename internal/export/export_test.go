package export_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/export"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

const hetznerProject = `
resource "hcloud_network" "net" {
  name     = "net"
  ip_range = "10.0.0.0/16"
  labels   = { env = "prod" }
}
resource "hcloud_network_subnet" "net" {
  network_id   = hcloud_network.net.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.0.1.0/24"
}
resource "hcloud_server" "web" {
  name        = "web"
  server_type = "cx23"
  image       = "ubuntu-24.04"
  location    = "fsn1"
  labels      = { env = "prod" }
  user_data   = "a secret script"
  network { subnet_id = hcloud_network_subnet.net.id }
}
resource "hcloud_volume" "data" {
  name      = "data"
  size      = 10
  server_id = hcloud_server.web.id
}
resource "hcloud_zone" "org" {
  name = "settle-sample.org"
  mode = "primary"
}
resource "hcloud_zone_record" "www" {
  zone  = hcloud_zone.org.id
  name  = "www"
  type  = "A"
  value = hcloud_server.web.ipv4_address
}
`

// classroom is a data center in which every name is that of the others' too.
func classroom(name string) string {
	return strings.ReplaceAll(`
resource "ionoscloud_datacenter" "NAME" {
  name     = "NAME"
  location = "de/fra"
}
resource "ionoscloud_lan" "NAME" {
  datacenter_id = ionoscloud_datacenter.NAME.id
  name          = "lan"
}
resource "ionoscloud_server" "NAME" {
  datacenter_id = ionoscloud_datacenter.NAME.id
  name          = "desk"
  cores         = 1
  ram           = 1024
  nic { lan = ionoscloud_lan.NAME.id }
}
resource "ionoscloud_firewall" "NAME" {
  datacenter_id = ionoscloud_datacenter.NAME.id
  server_id     = ionoscloud_server.NAME.id
  nic_id        = ionoscloud_server.NAME.primary_nic
  name          = "self"
  protocol      = "TCP"
  source_ip     = ionoscloud_server.NAME.primary_ip
}
`, "NAME", name)
}

func onProject(t *testing.T, provider, config string, test func(*testbed.Bed)) {
	t.Helper()
	testbed.Run(t, provider, kernel.Options{Seed: 1}, func(b *testbed.Bed) {
		b.Apply(config).Succeeds()
		test(b)
	})
}

func wantAddresses(t *testing.T, result *export.Result, want ...string) {
	t.Helper()
	got := lists.Each(result.Resources, func(r export.Resource) string { return r.Address })
	if !slices.Equal(got, want) {
		t.Errorf("exported %q, want %q", got, want)
	}
}

// wantText ignores the spaces that align arguments.
func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("%s is not in:\n%s", part, text)
		}
	}
}

func TestLinksAreWrittenOnceAndByReference(t *testing.T) {
	onProject(t, "hcloud", hetznerProject, func(b *testbed.Bed) {
		result := b.Export(export.Options{})
		wantAddresses(t, result, "hcloud_network.net", "hcloud_network_subnet.net_10_0_1_0_24", "hcloud_server.web",
			"hcloud_server_network.web_net", "hcloud_volume.data", "hcloud_volume_attachment.web_data",
			"hcloud_zone.settle_sample_org", "hcloud_zone_rrset.settle_sample_org_www_a")
		wantText(t, testbed.ResourcesOf(result), `{ name = "data" size = 10 location = "fsn1" }`,
			"value = hcloud_server.web.ipv4_address", "zone = hcloud_zone.settle_sample_org.name",
			"depends_on = [hcloud_network_subnet.net_10_0_1_0_24]", "ignore_changes = [ssh_keys, user_data]")
		wantText(t, result.Summary("out"), "2 hcloud_primary_ip: made and deleted with a server",
			"2 hcloud_zone_rrset: the SOA and NS records")
		b.CheckExport()
	})
}

func TestNamesakesAndLANsAreToldApartByTheirDatacenter(t *testing.T) {
	onProject(t, "ionoscloud", classroom("ann")+classroom("bob"), func(b *testbed.Bed) {
		wantText(t, testbed.ResourcesOf(b.Export(export.Options{})),
			`"bob_desk" { datacenter_id = ionoscloud_datacenter.bob.id`, "lan = ionoscloud_lan.bob_lan.id",
			"nic_id = ionoscloud_server.bob_desk.primary_nic", "source_ip = ionoscloud_server.bob_desk.primary_ip")
		b.CheckExport()
	})
}

func TestAnyNameGivesAnAddressAndStaysText(t *testing.T) {
	labels := map[string]string{
		`a "quoted" \ name`:            "a_quoted_name",
		`${file("/x")}`:                "file_x",
		"%{ if true }$${x}%%{y}$$${z}": "if_true_x_y_z",
		"two\nlines\n":                 "two_lines",
		"cr\r\nlf\t\x01":               "cr_lf",
		"Сервер Один":                  "сервер_один",
		"数据库":                          "数据库",
		"🙂":                            "datacenter",
		"42":                           "datacenter_42",
		"a\u202eb\u2028c":              "a_b_c",
		"EOT\nEOT\n":                   "eot_eot",
		"  x\n y\n":                    "x_y",
		"# /* \n//\n":                  "datacenter_2",
		"Web":                          "web",
		"web":                          "web_3",
		"web 2":                        "web_2",
		strings.Repeat("long", 60):     strings.Repeat("long", 15),
	}
	testbed.Run(t, "ionoscloud", kernel.Options{Seed: 1, Speed: kernel.Instant}, func(b *testbed.Bed) {
		for _, name := range slices.Sorted(maps.Keys(labels)) {
			body, _ := json.Marshal(map[string]any{"properties": map[string]string{"name": name, "location": "de/fra"}})
			b.Call("POST", "/cloudapi/v6/datacenters", string(body))
		}
		got := lists.Each(b.Export(export.Options{}).Resources, func(r export.Resource) string {
			return strings.TrimPrefix(r.Address, "ionoscloud_datacenter.")
		})
		if want := slices.Collect(maps.Values(labels)); len(got) != len(want) || !lists.SameMembers(got, want) {
			t.Errorf("the labels are %q, want %q", got, want)
		}
		b.CheckExport()
	})
}

func TestTheSameProjectGivesTheSameBytes(t *testing.T) {
	for provider, folder := range map[string]string{"hcloud": "hetzner", "ionoscloud": "ionos"} {
		samples := testbed.Load(t, provider, "../"+folder+"/provider/testdata/samples")
		onProject(t, provider, samples.Whole(false), func(b *testbed.Bed) {
			// The strict API shuffles its lists, and faults change the order of the answers.
			first := b.Export(export.Options{})
			awkward := kernel.Options{Seed: 2, Strict: true, Faults: kernel.Faults{Refuse: 0.1}}
			second := b.Fork(awkward).Export(export.Options{})
			// It also has another word for one kind of disk.
			spelling := cmp.Transformer("text", func(file []byte) string {
				return strings.ReplaceAll(string(file), `"SSD Premium"`, `"SSD"`)
			})
			if diff := cmp.Diff(first, second, spelling); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSecretsStandInNoFile(t *testing.T) {
	onProject(t, "hcloud", `resource "hcloud_zone" "z" {
	  name = "settle-sample.org"
	  mode = "secondary"
	  primary_nameservers = [{ address = "203.0.113.53", tsig_algorithm = "hmac-sha256", tsig_key = "c2VjcmV0" }]
	}`, func(b *testbed.Bed) {
		result := b.Export(export.Options{})
		if text := fmt.Sprintf("%s %s", result.Files, result.Summary("")); strings.Contains(text, "c2VjcmV0") {
			t.Errorf("the key is in %s", text)
		}
		wantText(t, string(result.Files["variables.tf"]), `"zone_settle_sample_org_tsig_key"`, "sensitive = true }")
		// With a wrong value, the import must still change nothing.
		b.Forget("hcloud_zone.z")
		b.Import(result.Resources[0].Address, result.Resources[0].ImportID)
		wrong := map[string]any{result.Variables[0].Name: "d3Jvbmc="}
		b.Settled(testbed.WithValues(testbed.ResourcesOf(result), wrong, nil))
	})
}

func TestAReferenceNeverClosesACircle(t *testing.T) {
	const server = `resource "hcloud_server" "web" {
	  name         = "web"
	  server_type  = "cx23"
	  image        = "ubuntu-24.04"
	  firewall_ids = [hcloud_firewall.wall.id]
	}
	`
	onProject(t, "hcloud", server+`resource "hcloud_firewall" "wall" { name = "wall" }`, func(b *testbed.Bed) {
		own := b.Value("hcloud_server.web.ipv4_address") + "/32"
		b.Call("POST", "/hcloud/v1/firewalls/"+b.Value("hcloud_firewall.wall.id")+"/actions/set_rules",
			`{"rules": [{"direction": "in", "protocol": "icmp", "source_ips": ["`+own+`"]}]}`)
		b.Call("POST", "/hcloud/v1/firewalls",
			`{"name": "other", "rules": [{"direction": "in", "protocol": "icmp", "source_ips": ["`+own+`"]}]}`)
		time.Sleep(time.Minute)
		wantText(t, testbed.ResourcesOf(b.Export(export.Options{})), "firewall_ids = [hcloud_firewall.wall.id]",
			`source_ips = ["`+own+`"]`, `source_ips = ["${hcloud_server.web.ipv4_address}/32"]`)
	})
}

func TestALabelThatHoldsAnIDRefersToIt(t *testing.T) {
	onProject(t, "hcloud", hetznerProject+`resource "hcloud_firewall" "wall" {
	  name   = "wall"
	  labels = { server = hcloud_server.web.id }
	}`, func(b *testbed.Bed) {
		wantText(t, testbed.ResourcesOf(b.Export(export.Options{})), "labels = { server = hcloud_server.web.id }")
		b.CheckExport()
	})
}
