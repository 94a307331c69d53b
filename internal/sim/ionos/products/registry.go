package products

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

const registryTitle = "Container Registry"

func registryAPI() api {
	return api{
		title: registryTitle, base: "/containerregistries", takesPasswords: true,
		style: style{
			stateField: "state", created: http.StatusCreated, updated: http.StatusOK,
			deleted: http.StatusNoContent, // [spec]
			states: map[phase]string{
				creating: "New", ready: "Running", // [live]
				updating: "Updating", deleting: "Terminating", failed: "Failed", // [assumed]
			},
		},
		kinds: []kind{registry(), registryToken(), {
			name: "container_registry_location", apiType: "location", segment: "locations", stateless: true,
			paging: unpaged, catalogue: []props{{"id": "de/fra"}}, // [tests]
		}},
		routes: map[string]route{"HEAD /names/*": checkRegistryName},
	}
}

func registry() kind {
	subnet := normalised("apiSubnetAllowList", "an address or a range", func(sent string) (string, bool) {
		if strings.Contains(sent, "/") { // A range keeps its spelling. [tests]
			return sent, wire.Range(sent).IsValid()
		}
		return wire.Range(sent).String(), wire.Range(sent).IsValid() // A bare address counts as a range of one. [sdk]
	})
	return kind{
		name: "container_registry", apiType: "registry", segment: "registries", methods: "POST PUT PATCH DELETE",
		put: putMayCreate, barePatch: true, takes: pipelineTime, holdsData: true, paging: byToken,
		filters: map[string]string{"filter.name": "properties.name"},
		fields: []field{ // [spec]
			matching("name", "[a-z][-a-z0-9]{1,61}[a-z0-9]").with(required | fixed), location(),
			output("hostname").or(""), output("storageUsage").or(object{"bytes": 0.0}), listOf(subnet, 0, 25),
			record("garbageCollectionSchedule",
				listOf(choice("days", weekdays...), 0, len(weekdays)).must(), timeOfDay("time", "+00:00").must(),
			).picked(func(s Scope) any { return object{"days": []any{s.anyDay()}, "time": s.anyTime() + "+00:00"} }),
			record("features",
				record("vulnerabilityScanning", flag("enabled").or(true), output("properties")).or(object{}), // [sdk]
			).or(object{}),
		},
		check: func(c change) *refusal {
			const scanning = "features.vulnerabilityScanning.enabled"
			if c.old.Is(scanning) && !c.next.Is(scanning) { // [sdk]
				return invalid(scanning, "Vulnerability scanning cannot be switched off")
			}
			return unique("name")(c) // [spec]
		},
		finish: onceReady(func(s Scope, registry *item) { // The create's answer has none yet. [live]
			registry.Props["hostname"] = cmp.Or(s.Origins.Hostnames[registry.name()],
				registry.name()+".cr."+strings.ReplaceAll(registry.Region, "/", "-")+".ionos.example")
		}),
		loaded: func(l *loader, it *item) { l.Origins.Hostnames[it.name()] = it.Props.Str("hostname") },
		serves: anything[*item],
		guards: func(it *item) []string {
			allowed := lists.Each(it.Props.Strs("apiSubnetAllowList"), wire.Range)
			if len(allowed) == 0 || slices.ContainsFunc(allowed, kernel.IsAnywhere) {
				return nil
			}
			return []string{"by a list of allowed networks"}
		},
		addresses: func(it *item) []string { return []string{it.Props.Str("hostname")} },
	}
}

// checkRegistryName answers 200 for a name that is free. [spec]
func checkRegistryName(c call, _ ...*item) (kernel.Response, *refusal) {
	name := c.pathParts()[1]
	if slices.ContainsFunc(c.all("container_registry"), func(it *item) bool { return it.name() == name }) {
		return wire.Answer(http.StatusConflict, nil), nil
	}
	return ok(nil)
}

func registryToken() kind {
	return kind{ // Tokens are ready at once. [live]
		name: "container_registry_token", apiType: "token", segment: "tokens", parent: "container_registry",
		methods: "POST PUT PATCH DELETE", put: putMayCreate, barePatch: true, free: true,
		fields: []field{ // [spec]
			matching("name", "[A-Za-z][-A-Za-z0-9]{0,61}[A-Za-z0-9]").with(required | fixed),
			choice("status", "enabled", "disabled").or("enabled"), instant("expiryDate").with(nullable),
			listOf(record("scopes", listOf(text("actions"), 0, many).must(), title("name"), title("type")), 0, many).
				or([]any{}),
		},
		check: unique("name"), accept: issueSecret,
		decorate: func(_ call, token *item, answer props) {
			answer.Child("properties")["credentials"] = object{"username": token.name(), "password": ""}
		},
		reveal: func(_ call, token *item, answer props) {
			answer.Child("properties.credentials")["password"] = token.Secret
		},
	}
}
