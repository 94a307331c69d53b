package export_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/export"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

func TestASelectorKeepsWhatMatchesAndItsParts(t *testing.T) {
	onProject(t, "hcloud", hetznerProject, func(b *testbed.Bed) {
		isProd := func(labels map[string]string) bool { return labels["env"] == "prod" }
		result := b.Export(export.Options{Selector: isProd})
		wantAddresses(t, result, "hcloud_network.net", "hcloud_network_subnet.net_10_0_1_0_24", "hcloud_server.web",
			"hcloud_server_network.web_net")
	})
}

func TestOneDatacenter(t *testing.T) {
	onProject(t, "ionoscloud", classroom("ann")+classroom("bob"), func(b *testbed.Bed) {
		for _, reference := range []string{"bob", b.Value("ionoscloud_datacenter.bob.id")} {
			within := &export.Container{Type: "ionoscloud_datacenter", NameOrID: reference}
			result := b.Export(export.Options{Within: within})
			wantAddresses(t, result,
				"ionoscloud_datacenter.bob", "ionoscloud_firewall.self", "ionoscloud_lan.lan", "ionoscloud_server.desk")
		}
		b.Call("POST", "/cloudapi/v6/datacenters", `{"properties": {"name": "bob", "location": "de/txl"}}`)
		time.Sleep(time.Minute)
		for _, name := range []string{"bob", "eve"} {
			_, err := export.Run(b.T.Context(), export.Options{
				Environment: b.Environment(), Cloud: "ionoscloud",
				Within: &export.Container{Type: "ionoscloud_datacenter", NameOrID: name},
			})
			wantText(t, fmt.Sprint(err), "exactly one ionoscloud_datacenter. There are 3", `"ann"`)
		}
	})
}

func TestNothingIsUnmanagedAfterAnApply(t *testing.T) {
	for provider, folder := range map[string]string{"hcloud": "hetzner", "ionoscloud": "ionos"} {
		samples := testbed.Load(t, provider, "../"+folder+"/provider/testdata/samples")
		onProject(t, provider, samples.Whole(true), func(b *testbed.Bed) {
			wantAddresses(t, b.Export(export.Options{Managed: b.Instances()}))
		})
	}
}

func TestWhatIsUnmanagedNamesTheRestByID(t *testing.T) {
	onProject(t, "hcloud", hetznerProject, func(b *testbed.Bed) {
		server := b.Value("hcloud_server.web.id")
		b.Call("POST", "/hcloud/v1/volumes", `{"name": "extra", "size": 10, "server": `+server+`}`)
		time.Sleep(time.Minute)
		result := b.Export(export.Options{Managed: b.Instances()})
		wantAddresses(t, result, "hcloud_volume.extra", "hcloud_volume_attachment.web_extra")
		wantText(t, testbed.ResourcesOf(result), "server_id = "+server)
		wantText(t, result.Summary(""), "1 hcloud_server: already in the state")
	})
}

func TestWhatKubernetesMadeIsLeftOutWithItsParts(t *testing.T) {
	config := strings.Replace(hetznerProject, `{ env = "prod" }
  user_data`, `{ "hcloud/node-group" = "pool" }
  user_data`, 1)
	onProject(t, "hcloud", config, func(b *testbed.Bed) {
		result := b.Export(export.Options{})
		wantText(t, result.Summary(""), "1 hcloud_server: managed by Kubernetes' cluster autoscaler",
			"1 hcloud_server_network: managed by", "1 hcloud_volume_attachment: managed by")
		if config := testbed.ResourcesOf(result); strings.Contains(config, "hcloud_server") {
			t.Errorf("the server is in:\n%s", config)
		}
	})
}

func TestANodePoolsServersAreLeftOut(t *testing.T) {
	onProject(t, "ionoscloud", classroom("ann")+`
	resource "ionoscloud_k8s_cluster" "it" { name = "it" }
	resource "ionoscloud_k8s_node_pool" "it" {
	  name              = "it"
	  k8s_cluster_id    = ionoscloud_k8s_cluster.it.id
	  k8s_version       = ionoscloud_k8s_cluster.it.k8s_version
	  datacenter_id     = ionoscloud_datacenter.ann.id
	  node_count        = 1
	  cores_count       = 1
	  ram_size          = 2048
	  availability_zone = "AUTO"
	  storage_type      = "HDD"
	  storage_size      = 10
	  lans { id = ionoscloud_lan.ann.id }
	}`, func(b *testbed.Bed) {
		result := b.Export(export.Options{})
		wantAddresses(t, result,
			"ionoscloud_datacenter.ann", "ionoscloud_firewall.self", "ionoscloud_k8s_cluster.it",
			"ionoscloud_k8s_node_pool.it", "ionoscloud_lan.lan", "ionoscloud_server.desk")
		wantText(t, result.Summary(""), "1 ionoscloud_server: managed by an ionoscloud_k8s_node_pool")
	})
}

// managedSamples are some of the managed services' samples, with what they refer to.
func managedSamples(t *testing.T, addresses ...string) string {
	return testbed.Load(t, "ionoscloud", "../ionos/provider/testdata/samples").Only(t, addresses...)
}

func TestAnAutoscalingGroupsServersAreLeftOut(t *testing.T) {
	config := regexp.MustCompile(`min_replica_count += 0`).
		ReplaceAllString(managedSamples(t, "ionoscloud_autoscaling_group.it"), "min_replica_count = 2")
	onProject(t, "ionoscloud", config, func(b *testbed.Bed) {
		result := b.Export(export.Options{})
		wantAddresses(t, result, "ionoscloud_autoscaling_group.helpers", "ionoscloud_datacenter.services")
		wantText(t, result.Summary(""), "2 ionoscloud_server: managed by an ionoscloud_autoscaling_group")
		b.CheckExport()
	})
}

func TestAClusterOfBothAPIsIsWrittenOnce(t *testing.T) {
	config := managedSamples(t, "ionoscloud_pg_user.it", "ionoscloud_pg_cluster_v2.it")
	config = regexp.MustCompile(`logs_enabled += false`).ReplaceAllString(config, "logs_enabled = true") + `
	resource "ionoscloud_pg_user" "till" {
	  cluster_id = ionoscloud_pg_cluster_v2.it.id
	  username   = "till"
	  password   = "Sample-secret-9"
	}`
	onProject(t, "ionoscloud", config, func(b *testbed.Bed) {
		result := b.Export(export.Options{})
		wantAddresses(t, result, "ionoscloud_datacenter.services", "ionoscloud_lan.services",
			"ionoscloud_pg_cluster.books", "ionoscloud_pg_cluster_v2.tills",
			"ionoscloud_pg_user.books_reader", "ionoscloud_pg_user.tills_till")
		resources := testbed.ResourcesOf(result)
		wantText(t, resources, "cluster_id = ionoscloud_pg_cluster_v2.tills.id", `username = "clerk"`,
			"password = var.pg_user_books_reader_password")
		wantText(t, string(result.Files["versions.tf"]), `">= 1.11"`)

		// The secrets are not known, and a later change must not send wrong ones.
		owner := b.OtherUser()
		for _, resource := range result.Resources {
			owner.Import(resource.Address, resource.ImportID).Succeeds()
		}
		for _, instance := range b.Instances() {
			isIt := func(r export.Resource) bool { return r.Address == instance.Address }
			if !slices.ContainsFunc(result.Resources, isIt) {
				owner.Forget(instance.Address)
			}
		}
		before := b.Fork(kernel.Options{})
		owner.Converge(regexp.MustCompile(`(name += )"tills"`).ReplaceAllString(
			testbed.WithValues(resources, testbed.VariableValues(result, nil), nil), `$1"shop"`))
		if changed := strings.Join(owner.Differences(before), "\n"); !strings.Contains(changed, "shop") ||
			strings.Contains(changed, "credentials") {
			t.Errorf("a new name changed:\n%s", changed)
		}
	})
}

func TestABucketsContentsAreNotEvenListed(t *testing.T) {
	onProject(t, "ionoscloud", managedSamples(t, "ionoscloud_s3_object.original"), func(b *testbed.Bed) {
		b.Env = map[string]string{"IONOS_TOKEN": "", "HOME": t.TempDir()} // The keys alone will do.
		result := b.Export(export.Options{})
		wantAddresses(t, result, "ionoscloud_s3_bucket.plain")
		wantText(t, result.Summary(""), "all ionoscloud_s3_object: contents are data", "no credentials: set")
	})
}

// Each of these would make the official provider update or replace what it imports.
func TestAnExportSuitsTheOfficialProvider(t *testing.T) {
	config := managedSamples(t, "ionoscloud_s3_bucket_policy.it", "ionoscloud_auto_certificate_provider.it",
		"ionoscloud_container_registry.it", "ionoscloud_application_loadbalancer.it")
	config = regexp.MustCompile(`days += .*`).ReplaceAllString(config, `days = ["Sunday", "Monday"]`)
	onProject(t, "ionoscloud", config, func(b *testbed.Bed) {
		wantText(t, testbed.ResourcesOf(b.Export(export.Options{})), "bucket = ionoscloud_s3_bucket.plain.name",
			"ignore_changes = [external_account_binding]", `days = ["Sunday", "Monday"]`, "[lb_private_ips]")
	})
}
