package provider_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// Each test here is the right behaviour for a public report or fix of the official provider's managed
// services, by its number there. Those that a configuration alone can show are also in testdata/cases.

// withSample runs a test with the configuration of one sample.
func withSample(t *testing.T, resource string, test func(b *testbed.Bed, config string)) {
	config := samples(t).Only(t, name+"_"+resource+".it")
	t.Run(resource, func(t *testing.T) { onBothAPIs(t, func(b *testbed.Bed) { test(b, config) }) })
}

// rewriting makes every answer of the managed services say something else.
func rewriting(b *testbed.Bed, pattern, replacement string) {
	matcher := regexp.MustCompile(pattern)
	b.Rewrite = func(request *http.Request, body string) string {
		if strings.HasPrefix(request.URL.Path, api) {
			return body
		}
		return matcher.ReplaceAllString(body, replacement)
	}
}

func TestManyUsersOfOneClusterGoInOneDestroy_695(t *testing.T) {
	withSample(t, "pg_cluster", func(b *testbed.Bed, config string) {
		users := ""
		for i := range 6 {
			users += declare(fmt.Sprint("pg_user.u", i),
				fmt.Sprintf(`cluster_id = @pg_cluster.it.id; username = "user%d"; password = "Sample-secret-2"`, i))
		}
		b.Converge(config + users)
		b.Converge(config)
		wantObjects(b, "pg_user", 1) // The cluster's first.
		b.Destroy()
	})
}

func TestANewPasswordArrivesOrStaysPlanned_985(t *testing.T) {
	withSample(t, "pg_user", func(b *testbed.Bed, config string) {
		b.Converge(config)
		before := wantObjects(b, "pg_user", 2)[1].Settings["password"]
		b.Apply(strings.Replace(config, "Sample-secret-2", "short", 1)).Fails("password")
		b.Expect("ionoscloud_pg_user.it.password", "Sample-secret-2")

		b = faulted(b, "/users/reader", kernel.LoseConn, 2)
		b.Converge(strings.Replace(config, "Sample-secret-2", "Sample-secret-3", 1))
		if b.Objects("pg_user")[1].Settings["password"] == before {
			b.T.Error("the cloud has the old password")
		}
	})
}

func TestValuesThatAreEmptyOrNewAreRead_681(t *testing.T) {
	withSample(t, "pg_cluster", func(b *testbed.Bed, config string) {
		b.Converge(config)
		for _, mode := range []string{"", "statement"} {
			rewriting(b, `"poolMode":"\w*"`, `"poolMode":"`+mode+`"`)
			b.Converge(config).Sends(0, testbed.Writes)
			b.Expect("ionoscloud_pg_cluster.it.connection_pooler[0].pool_mode", mode)
		}
	})
}

func TestAllowReplaceSurvivesReadsAndImports_864(t *testing.T) {
	withSample(t, "pg_cluster", func(b *testbed.Bed, config string) {
		b.Converge(config)
		b.Converge(config)
		b.Expect("ionoscloud_pg_cluster.it.allow_replace", "true")

		guarded := regexp.MustCompile(`allow_replace.*`).ReplaceAllString(config, "")
		id := b.Value("ionoscloud_pg_cluster.it.id")
		b.Forget("ionoscloud_pg_cluster.it")
		b.Import("ionoscloud_pg_cluster.it", id).Succeeds()
		b.Settled(guarded)
		b.Expect("ionoscloud_pg_cluster.it.allow_replace", "false")
		b.Plan(strings.Replace(guarded, "SSD Premium", "HDD", 1)).Fails("storage_type.*allow_replace")
		b.Plan(strings.Replace(config, "SSD Premium", "HDD", 1)).Does("ionoscloud_pg_cluster.it", "replace").
			Warns(`loses data.*"books" is deleted`)
	})
}

func TestAWrongEndpointNeitherHidesNorLosesAnObject_368(t *testing.T) {
	withSample(t, "monitoring_pipeline", func(b *testbed.Bed, config string) {
		config = strings.Replace(config, `location = "fr/par"`, "", 1)
		wrong := map[string]string{"IONOS_API_URL_MONITORING": "http://127.0.0.1/elsewhere"}
		b.Env = wrong
		b.Apply(config).Fails(`Monitoring API at http://127.0.0.1/elsewhere.*POST.*404`)
		b.Env = nil
		b.Converge(config)
		b.Env = wrong
		b.Plan(config).Fails("check the provider's endpoint")
	})
}

func TestAProductThatTakesOnlyTokensSaysSoFirst_745(t *testing.T) {
	for _, resource := range []string{"mariadb_cluster", "dns_zone", "logging_pipeline", "monitoring_pipeline"} {
		withSample(t, resource, func(b *testbed.Bed, config string) {
			b.Env = map[string]string{"IONOS_TOKEN": "", "IONOS_USERNAME": "a@example.com", "IONOS_PASSWORD": "secret"}
			b.Apply(config).Fails("needs a token.*IONOS_TOKEN").Sends(0, testbed.Writes)
		})
	}
}

func TestAProductThatTheContractLacksIsNamed_667(t *testing.T) {
	withSample(t, "certificate", func(b *testbed.Bed, config string) {
		if err := b.Sim.SetConditions(kernel.Conditions{Quotas: map[string]int{"certificate": 0}}); err != nil {
			b.T.Fatal(err)
		}
		b.Apply(config).Fails("Certificate Manager.*paas-feature-1.*contract lacks").Sends(1, testbed.Writes)
	})
}

func TestATokensPasswordIsKept_799(t *testing.T) {
	const token = "ionoscloud_container_registry_token.it"
	withSample(t, "container_registry_token", func(b *testbed.Bed, config string) {
		file := filepath.Join(b.T.TempDir(), "password")
		config = strings.Replace(config, `"builder"`, fmt.Sprintf("\"builder\"\nsave_password_to_file = %q", file), 1)
		b = faulted(b, "/tokens", kernel.LoseAnswer, 1)
		b.Converge(config)
		wantObjects(b, "container_registry_token", 1)
		saved, err := os.ReadFile(file)
		if err != nil || len(saved) == 0 {
			b.T.Fatalf("the file holds %q: %v", saved, err)
		}
		b.Converge(strings.Replace(config, `"enabled"`, `"disabled"`, 1)).Does(token, "update")
		b.Expect(token+".credentials[0].password", string(saved))
	})
}

func TestAOnceOnlySecretIsEmptyAfterAnImport_799(t *testing.T) {
	for resource, c := range map[string]struct{ id, secret string }{
		"container_registry_token": {`"${IT.registry_id}/${IT.id}"`, "credentials[0].password"},
		"object_storage_accesskey": {"IT.id", "secretkey"},
		"logging_pipeline":         {`"${IT.location}:${IT.id}"`, "key"},
		"monitoring_pipeline":      {`"${IT.location}:${IT.id}"`, "key"},
	} {
		withSample(t, resource, func(b *testbed.Bed, config string) {
			address := name + "_" + resource + ".it"
			b.Converge(config)
			id := b.Value(strings.ReplaceAll(c.id, "IT", address))
			b.Forget(address)
			b.Import(address, id).Succeeds().Warns("secret of an imported .* is empty")
			b.Converge(config)
			b.Expect(address+"."+c.secret+` == ""`, "true")
		})
	}
}

func TestAListEndsWhateverItsLinksSay_1015(t *testing.T) {
	withSample(t, "pg_cluster_v2", func(b *testbed.Bed, config string) {
		b.Converge(config)
		rewriting(b, `"_links":\{[^}]*\}`, `"_links":{"next":"http://127.0.0.1/clusters?offset=100"}`)
		b.Apply(config+`data "ionoscloud_pg_clusters_v2" "all" { location = "de/fra" }`).
			Succeeds().Sends(1, "/clusters$")
		b.Expect("length(data.ionoscloud_pg_clusters_v2.all.clusters)", "1")
	})
}

func TestAnUnknownStateMeansNotYet_577(t *testing.T) {
	withSample(t, "mariadb_cluster", func(b *testbed.Bed, config string) {
		rewriting(b, `"state":"(CREATING|BUSY)"`, `"state":"WARMING_UP"`)
		b.Converge(config)
		if status := wantObjects(b, "mariadb_cluster", 1)[0].Status; status != "available" {
			b.T.Errorf("the apply ended while the cluster was %s", status)
		}
	})
}

func TestFailedWorkEndsEarlyAndKeepsTheObject_775(t *testing.T) {
	for resource, path := range map[string]string{
		"inmemorydb_replicaset": "/replicasets", "kafka_cluster": "/clusters",
		"vpn_ipsec_gateway": "/ipsecgateways", "logging_pipeline": "/pipelines",
	} {
		withSample(t, resource, func(b *testbed.Bed, config string) {
			b = faulted(b, path, kernel.Fail, 99)
			b.Apply(config).Fails("is FAILED.* after its creation")
			if held, tainted := b.Holds(name + "_" + resource + ".it"); !held || !tainted {
				b.T.Errorf("held: %v, tainted: %v", held, tainted)
			}
			b.Destroy()
		})
	}
}

func TestWhatWasDeletedByHandIsPlannedAgain_779(t *testing.T) {
	for _, resource := range []string{"object_storage_accesskey", "dns_record", "pg_user", "kafka_cluster_topic"} {
		withSample(t, resource, func(b *testbed.Bed, config string) {
			b.Converge(config)
			b.OtherUser().Destroy()
			b.Converge(config).Does(name+"_"+resource+".it", "create")
		})
	}
}

func TestOptionalFieldsMayBeMissing_831(t *testing.T) {
	withSample(t, "logging_pipeline", func(b *testbed.Bed, config string) {
		rewriting(b, `"(destinations|public|labels|grafanaAddress|httpAddress|tcpAddress|createdDate)":`, `"other":`)
		b.Converge(config)
		b.Destroy()
	})
}

func TestARenamedZoneIsReplaced_946(t *testing.T) {
	withSample(t, "dns_record", func(b *testbed.Bed, config string) {
		b.Converge(config)
		b.Settled(strings.Replace(config, "pond.example", "Pond.Example", 1))
		b.Converge(strings.Replace(config, "pond.example", "lake.example", 1)).
			Does("ionoscloud_dns_zone.it", "replace").Does("ionoscloud_dns_record.it", "replace").
			Warns("all its records")
	})
}

func TestAPlanWarnsThatAClusterHoldsItsLAN(t *testing.T) {
	withSample(t, "pg_cluster", func(b *testbed.Bed, config string) {
		b.Converge(config)
		moved := strings.Replace(config, "ionoscloud_lan.services.id", "ionoscloud_lan.next.id", 1)
		b.Converge(moved + declare("lan.next", "datacenter_id = @datacenter.services.id")).
			Warns("may block the deletion of its LAN.*create_before_destroy")
	})
}

func TestAWaitThatRunsOutNamesTheState(t *testing.T) {
	withSample(t, "kafka_cluster", func(b *testbed.Bed, config string) {
		hasty := strings.Replace(config, `"XS"`, "\"XS\"\ntimeouts { create = \"2m\" }", 1)
		b.Apply(hasty).Fails(`/clusters/.*(DEPLOYING|BUSY)`)
		time.Sleep(time.Minute)
		b.Destroy()
	})
}
