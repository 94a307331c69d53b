//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/rehearse"
	"github.com/settle/settle/internal/sim/kernel"
)

const shop = ionosHeader + `
resource "ionoscloud_datacenter" "shop" {
  name     = "shop"
  location = "de/fra"
}
resource "ionoscloud_lan" "inner" { datacenter_id = ionoscloud_datacenter.shop.id }
resource "ionoscloud_pg_cluster" "orders" {
  display_name         = "orders"
  location             = "de/fra"
  postgres_version     = "16"
  instances            = 1
  cores                = 1
  ram                  = 4096
  storage_size         = 10240
  storage_type         = "HDD"
  synchronization_mode = "ASYNCHRONOUS"
  allow_replace        = true
  connections {
    datacenter_id = ionoscloud_datacenter.shop.id
    lan_id        = ionoscloud_lan.inner.id
    cidr          = "192.168.9.10/24"
  }
  credentials {
    username = "clerk"
    password = "Only-for-the-clerk-1"
  }
}
resource "ionoscloud_pg_database" "books" {
  cluster_id = ionoscloud_pg_cluster.orders.id
  name       = "books"
  owner      = "clerk"
}
resource "ionoscloud_dns_zone" "shop" { name = "shop.example" }
resource "ionoscloud_dns_record" "www" {
  zone_id = ionoscloud_dns_zone.shop.id
  name    = "www"
  type    = "A"
  content = "203.0.113.1"
}
resource "ionoscloud_monitoring_pipeline" "unread" { name = "unread" }
resource "ionoscloud_container_registry" "images" {
  name                  = "images"
  location              = "de/fra"
  api_subnet_allow_list = ["203.0.113.0/24"]
}
`

func TestTheEffectsOnProductsAreObserved(t *testing.T) {
	p := newUser(t).produces()
	p.write("main.tf", shop)
	p.apply()
	cluster := lists.First(kernel.Objects(p.server.Sim.Projects()), func(o kernel.Object) bool {
		return o.Kind == "pg_cluster"
	})
	p.post("/databases/postgresql/clusters/"+cluster.ID+"/databases",
		`{"properties":{"name":"by-hand","owner":"clerk"}}`)
	must(t, p.server.Sim.SetConditions(kernel.Conditions{
		Broken: map[string]kernel.Breakage{"/monitoring.de-fra.ionos.com/pipelines": "403"},
	}))

	p.write("main.tf", strings.NewReplacer(
		`"HDD"`, `"SSD Premium"`, `"203.0.113.1"`, `"203.0.113.2"`, `"203.0.113.0/24"`, `"0.0.0.0/0"`).Replace(shop))
	requests := p.server.Sim.Requests()
	rehearsal := p.rehearse(append(p.flags, "--json")...).exits(0,
		`IONOS Monitoring could not be read in de/fra \(403`, `pipeline.unread is in the state but not in the twin`)
	got := lists.Each(rehearsal.report().Effects, func(e rehearse.Effect) string {
		return fmt.Sprintf("%s %s by %s, timed: %t", e.Kind, e.Object, e.Address, e.Seconds != nil)
	})
	want := []string{
		`data-loss pg cluster "orders" by ionoscloud_pg_cluster.orders, timed: false`,
		`data-loss pg database "books" by ionoscloud_pg_database.books, timed: false`,
		`data-loss pg database "by-hand" by ionoscloud_pg_cluster.orders, timed: false`,
		`downtime pg cluster "orders" by ionoscloud_pg_cluster.orders, timed: true`,
		`exposure container registry "images" by ionoscloud_container_registry.images, timed: false`,
		`address-change dns record "www" by ionoscloud_dns_record.www, timed: false`,
		`address-change pg cluster "orders" by ionoscloud_pg_cluster.orders, timed: false`,
		`collateral pg database "by-hand" by ionoscloud_pg_cluster.orders, timed: false`,
	}
	if diff := cmp.Diff(want, got); diff != "" || strings.Contains(rehearsal.text(), "Only-for-the-clerk") ||
		!strings.Contains(rehearsal.text(), "its DNS name ") {
		t.Errorf("%s\n%s", diff, rehearsal.text())
	}
	if writes := lists.Where(p.server.Sim.Trace(requests), kernel.Entry.IsWrite); len(writes) > 0 {
		t.Errorf("the rehearsal wrote to production: %v", writes)
	}
	if full() {
		must(t, p.server.Sim.SetConditions(kernel.Conditions{}))
		p.comesTrue("the change", false)
		p.comesTrue("the destroy", true)
	}
}

func TestATokensPasswordReachesNoFileFromTheSandbox(t *testing.T) {
	p := newUser(t).produces()
	file := filepath.Join(t.TempDir(), "password")
	p.write("main.tf", ionosHeader+fmt.Sprintf(`
resource "ionoscloud_container_registry" "images" {
  name     = "images"
  location = "de/fra"
}
resource "ionoscloud_container_registry_token" "plain" {
  registry_id           = ionoscloud_container_registry.images.id
  name                  = "plain"
  save_password_to_file = %q
}
module "json" {
  source   = "./json"
  registry = ionoscloud_container_registry.images.id
}`, file), "json/main.tf", ionosHeader+`variable "registry" {}`, "json/token.tf.json", fmt.Sprintf(
		`{"resource": {"ionoscloud_container_registry_token": {"json":
		  {"registry_id": "${var.registry}", "save_password_to_file": %q, "name": "json"}}}}`, file))
	p.apply()
	if written, _ := os.ReadFile(file); len(written) == 0 { // What is absent is empty.
		t.Fatal("a real apply wrote no password")
	}
	must(t, os.Remove(file))

	const noted = `no file is written`
	p.check(append(p.flags, ".")...).exits(0, noted)
	p.run("--sim --speed "+fast, "apply", "-auto-approve").exits(0, `3 added`)
	// The other token shows no change, though the state has its file.
	p.rehearse(append(p.flags, "--replace", "ionoscloud_container_registry_token.plain")...).
		exits(0, noted, `Plan: 1 replaced,`)
	p.check("--no-stand-ins", ".").exits(2, `the save_password_to_file of`)
	if _, err := os.Stat(file); err == nil {
		t.Error("the password was written outside the sandbox")
	}
}

func TestObjectsOfProductsAreAssumedToExist(t *testing.T) {
	u := newUser(t)
	u.write("main.tf", ionosHeader+`
data "ionoscloud_pg_cluster" "shared" { display_name = "shared" }
resource "ionoscloud_pg_user" "app" {
  cluster_id = data.ionoscloud_pg_cluster.shared.id
  username   = "app"
  password   = "Long-enough-1"
}
resource "ionoscloud_kafka_cluster_topic" "clicks" {
  cluster_id = "1b1f3c1e-6d1c-4c55-9f0e-7a1a2b3c4d5e"
  location   = "gb/lhr"
  name       = "clicks"
}
data "ionoscloud_dns_record" "www" {
  zone_id = "2b1f3c1e-6d1c-4c55-9f0e-7a1a2b3c4d5e"
  name    = "www"
}
resource "ionoscloud_auto_certificate" "www" {
  provider_id   = "3b1f3c1e-6d1c-4c55-9f0e-7a1a2b3c4d5e"
  name          = "www"
  location      = "de/fra"
  common_name   = "www.shop.example"
  key_algorithm = "rsa4096"
}
resource "ionoscloud_vpn_ipsec_gateway" "office" {
  name       = "office"
  location   = "de/txl"
  gateway_ip = "203.0.113.9"
  connections {
    datacenter_id = "4b1f3c1e-6d1c-4c55-9f0e-7a1a2b3c4d5e"
    lan_id        = "2"
    ipv4_cidr     = "192.168.1.2/24"
  }
}`)
	u.check(".").exits(0, `pg cluster "shared"`, `kafka cluster 1b1f`, `dns zone 2b1f`, `dns record "www"`,
		`auto certificate provider 3b1f`, `dns zone "shop.example"`, `datacenter 4b1f`, `lan 2`,
		`ipblock "203.0.113.9"`,
		`ok +nothing left`)
}
