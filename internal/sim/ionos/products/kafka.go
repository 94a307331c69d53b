package products

import (
	"math"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

const brokers = 3 // [docs]

func kafkaAPI() api {
	style := polled("state", "message", "UPDATING")
	style.states[creating] = "DEPLOYING" // [sdk]
	return api{
		title: "Kafka", base: "/kafka.*.ionos.com", regions: everywhere, style: style,
		kinds: []kind{kafkaCluster(), kafkaTopic(), {
			name: "kafka_user", apiType: "user", segment: "users", parent: "kafka_cluster", paging: unpaged,
			fields: outputs("name"),
		}},
		routes: map[string]route{"GET /clusters/*/users/*/access": kafkaAccess},
	}
}

func kafkaCluster() kind {
	return kind{
		name: "kafka_cluster", apiType: "cluster", segment: "clusters", methods: unchanged, takes: clusterTime,
		holdsData: true, paging: unpaged, filters: byNameAndState,
		network: &network{lan: "lanId", addresses: []string{"brokerAddresses"}, lingers: lockTime},
		fields: []field{ // [sdk]
			label("name"), version("version", []string{"3.7.0", "3.8.0", "3.9.0", "3.9.1", "4.0.0"}),
			choice("size", "XS", "S", "M", "L", "XL").with(required | growing),
			oneConnection(listOf(cidr("brokerAddresses", "10.224.0.0/11"), brokers, brokers)),
		},
		accept: delayKafkaReads,
		loaded: func(l *loader, cluster *item) {
			l.notes.Add("the users' keys of %s are not read, so the twin makes them up", cluster.spoken())
		},
		finish: onceReady(func(s Scope, cluster *item) {
			cluster.Meta["brokerAddresses"] = wire.List(lists.Each(cluster.addresses(), func(ip string) string {
				return ip + ":9093" // [docs]
			})...)
			s.spawn("kafka_user", cluster, props{"name": "admin"}) // [tests]
		}),
	}
}

// delayKafkaReads makes reads answer 500 for a moment after a create, under the switch. [tests]
func delayKafkaReads(c change) {
	if c.Strict(earlyKafkaRead) {
		c.UnreadableUntil = c.Now.Add(c.Scale(4 * time.Second))
	}
}

func kafkaTopic() kind {
	return kind{
		name: "kafka_topic", apiType: "topic", segment: "topics", parent: "kafka_cluster", methods: unchanged,
		takes: childTime, needsReadyParent: true, holdsData: true, free: true, paging: unpaged,
		fields: []field{ // [sdk]
			label("name"), number("replicationFactor", 1, brokers).or(3.0), atLeast("numberOfPartitions", 1).or(3.0),
			record("logRetention",
				number("retentionTime", -1, math.MaxInt64).or(604800000.0),
				atLeast("segmentBytes", 14).or(1073741824.0),
			).or(object{}),
		},
		check: unique("name"), accept: delayKafkaReads, // [assumed]
	}
}

// kafkaAccess gives a user's certificate and key in the metadata. [sdk]
func kafkaAccess(c call, named ...*item) (kernel.Response, *refusal) {
	cluster, user := named[0], named[1]
	answer := c.render(user.kind(), user)
	metadata := answer.Child("metadata")
	metadata["certificateAuthority"], _ = selfSigned(cluster.ID, cluster.Created, cluster.name())
	metadata["certificate"], metadata["privateKey"] = selfSigned(user.ID, user.Created, user.name())
	return ok(answer)
}
