package products

import (
	"slices"

	"github.com/settle/settle/internal/sim/kernel"
)

func loggingAPI() api {
	return api{
		title: "Logging", base: "/logging.*.ionos.com", regions: europe, style: polled("state", "", "PROVISIONING"),
		usualRegion: "de/txl",
		kinds: []kind{loggingPipeline(), {
			name: "central_logging", apiType: "central", segment: "central", stateless: true, paging: unpaged,
			fields: outputs("enabled"), catalogue: []props{{"enabled": false}},
			decorate: func(_ call, _ *item, answer props) { answer.Child("metadata")["grafanaEndpoint"] = grafanaHost },
		}},
		routes: map[string]route{"POST /pipelines/*/key": renewPipelineKey},
	}
}

const grafanaHost = "grafana.ionos.example"

func loggingPipeline() kind {
	retention := valid("retentionInDays", "0, 7, 14 or 30", func(days float64) bool {
		return slices.Contains([]float64{0, 7, 14, 30}, days)
	})
	return kind{
		name: "logging_pipeline", apiType: "Pipeline", segment: "pipelines", methods: patched, takes: pipelineTime,
		fields: append(outputs("tcpAddress", "httpAddress", "grafanaAddress", "resourceTier", "key"), // [sdk]
			title("name"),
			listOf(record("logs",
				choice("source", "generic", "kubernetes", "docker", "systemd").must(),
				choice("protocol", "http", "tcp").must(),
				matching("tag", "[A-Za-z0-9]{3,20}").must(),
				listOf(record("destinations", choice("type", "loki").or("loki"), retention.or(30.0)), 0, many).
					or([]any{object{}}),
			), 1, many).must(),
		),
		check: func(c change) *refusal {
			tags := map[string]bool{}
			for _, log := range c.next.Children("logs") {
				if tags[log.Str("tag")] { // [sdk]
					return invalid("logs.tag", "The tag '%s' is not unique", log.Str("tag"))
				}
				tags[log.Str("tag")] = true
			}
			return nil
		},
		accept: acceptLogging, holdsData: true, serves: anything[*item],
		reveal: func(_ call, it *item, answer props) { answer.Child("properties")["key"] = it.Secret }, // [sdk]
		addresses: func(it *item) []string {
			return []string{it.Props.Str("tcpAddress"), it.Props.Str("httpAddress")}
		},
	}
}

func acceptLogging(c change) {
	issueSecret(c)
	c.next["grafanaAddress"], c.next["resourceTier"] = grafanaHost, "s"
	for protocol, suffix := range map[string]string{"tcp": ":9000", "http": ""} {
		address := protocol + "Address"
		uses := func(log props) bool { return log.Str("protocol") == protocol }
		if !slices.ContainsFunc(c.next.Children("logs"), uses) {
			c.next[address] = "" // An address that is not in use. [live]
		} else if !c.next.Has(address) {
			c.next[address] = hostName(c.item, protocol+"-logs") + suffix
		}
	}
}

func monitoringAPI() api {
	return api{
		title: "Monitoring", base: "/monitoring.*.ionos.com", regions: europe,
		style: polled("status", "statusMessage", "PROVISIONING"),
		kinds: []kind{{ // IONOS's own client avoids creating by PUT, as not working. [report]
			name: "monitoring_pipeline", apiType: "pipeline", segment: "pipelines", methods: replaced,
			takes:  pipelineTime,
			paging: unpaged, fields: []field{title("name")}, holdsData: true, serves: anything[*item],
			accept: func(c change) {
				if issueSecret(c); c.creating() {
					c.Meta = props{
						"grafanaEndpoint": "https://" + grafanaHost,
						"httpEndpoint":    "https://" + hostName(c.item, "metrics"),
					}
				}
			},
			reveal:    func(_ call, it *item, answer props) { answer.Child("metadata")["key"] = it.Secret }, // [sdk]
			addresses: func(it *item) []string { return []string{it.Meta.Str("httpEndpoint")} },
		}},
		routes: map[string]route{"POST /pipelines/*/key": renewPipelineKey},
	}
}

// renewPipelineKey replaces the key, which is the only way to learn one again. [sdk]
func renewPipelineKey(c call, named ...*item) (kernel.Response, *refusal) {
	c.Aim(named[0].ref())
	named[0].Secret = c.newSecret()
	return ok(object{"key": named[0].Secret})
}
