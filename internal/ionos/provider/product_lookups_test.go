package provider_test

import (
	"fmt"
	"testing"

	"github.com/settle/settle/internal/testbed"
)

// The descriptions say that a part will do. The official tests show that it does only for PostgreSQL.
func TestTheAPIDecidesHowANameFiltersClusters(t *testing.T) {
	for _, list := range []struct{ resource, source, attribute, foundByPart string }{
		{"pg_cluster_v2", "pg_clusters_v2", "clusters", "1"},
		{"inmemorydb_cluster_v2", "inmemorydb_clusters_v2", "items", "0"},
	} {
		withSample(t, list.resource, func(b *testbed.Bed, config string) {
			b.Converge(config)
			whole := b.Value(name + "_" + list.resource + ".it.name")
			for filter, found := range map[string]string{whole: "1", whole[1:]: list.foundByPart} {
				b.Apply(config + lookup(list.source+".named", `location = "de/fra"; name = "`+filter+`"`)).Succeeds()
				b.Expect("length(data.ionoscloud_"+list.source+".named."+list.attribute+")", found)
			}
		})
	}
}

func TestAPipelineWithoutTCPHasNoSuchAddress(t *testing.T) {
	withSample(t, "logging_pipeline", func(b *testbed.Bed, config string) {
		b.Converge(config)
		b.Expect("ionoscloud_logging_pipeline.it.tcp_address == null", "true")
	})
}

func TestEphemeralKafkaCredentials(t *testing.T) {
	const credentials = "ionoscloud_kafka_user_credentials"
	withSample(t, "kafka_cluster", func(b *testbed.Bed, config string) {
		b.Converge(config + lookup("kafka_users.all", "cluster_id = @kafka_cluster.it.id"))
		cluster := b.Value("ionoscloud_kafka_cluster.it.id")
		user := b.Value("data.ionoscloud_kafka_users.all.users[0].username")
		of := func(cluster, user string) string { return fmt.Sprintf("cluster_id = %q\nusername = %q", cluster, user) }

		opened, outcome := b.Open(credentials, of(cluster, user))
		if outcome.Succeeds(); opened.GetAttr("private_key").AsString() == "" {
			b.T.Error("the user has no key")
		}
		_, outcome = b.Open(credentials, of(cluster, "nobody"))
		outcome.Fails("Cannot read ephemeral resource .*no Kafka user found")
		_, outcome = b.Open(credentials, of("events", user))
		outcome.Fails("is not an id").Sends(0, ".")
	})
}
