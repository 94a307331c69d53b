package balancers

import (
	"slices"
	"strconv"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Sources declares hcloud_load_balancer and hcloud_load_balancers.
func Sources() []kit.DataSource {
	probe := probeSchema.With(tfkit.Schema{
		"status_codes": tfkit.List("The status codes that count as healthy, less patterns such as `2??`.",
			tfkit.Int("")),
	})
	service := serviceSchema.Without("id", "load_balancer_id").With(tfkit.Schema{
		"http": plainList("HTTP settings.",
			serviceHTTPSchema.With(tfkit.Schema{
				"certificates": tfkit.List("The certificates' ids.", tfkit.String("")),
			})),
		"health_check": plainList("How targets are checked.",
			healthCheckSchema.With(tfkit.Schema{"http": plainList("The HTTP request.", probe)})),
	})
	return kit.Lookups[schema.LoadBalancer]{
		Kind: kit.Kind[schema.LoadBalancer]{Collection: balancers.Collection,
			Attributes: func(balancer *schema.LoadBalancer) tfkit.Object {
				return balancers.Attributes(balancer).
					With(tfkit.Object{"service": lists.Each(balancer.Services, showServiceWithNumbers)})
			}},
		Name: "load_balancer", Plural: "load_balancers", Plain: true,
		Item: balancerSchema.With(tfkit.Schema{
			"algorithm": balancerSchema["algorithm"].Plain(), "service": plainList("Its services.", service),
			"target": plainList("Its targets.", tfkit.Schema{
				"type":           tfkit.String("The kind of target."),
				"server_id":      tfkit.Int("The server's id."),
				"label_selector": tfkit.String("The selector."),
			}),
		}),
	}.DataSources()
}

func plainList(doc string, fields tfkit.Schema) tfkit.Attr {
	return tfkit.List(doc, tfkit.Nested("", fields)).Plain()
}

// showServiceWithNumbers suits the data sources, whose official type for status codes cannot hold a pattern.
func showServiceWithNumbers(service cloud.Service) tfkit.Object {
	if probe := cloud.Value(service.HealthCheck).HTTP; probe != nil {
		check, numeric := *service.HealthCheck, *probe
		numeric.StatusCodes = slices.DeleteFunc(slices.Clone(probe.StatusCodes), func(code string) bool {
			_, err := strconv.Atoi(code)
			return err != nil
		})
		check.HTTP, service.HealthCheck = &numeric, &check
	}
	return showService(service)
}

// TypeSources declares hcloud_load_balancer_type and hcloud_load_balancer_types.
func TypeSources() []kit.DataSource {
	return kit.Lookups[schema.LoadBalancerType]{
		Name: "load_balancer_type", Plural: "load_balancer_types", Static: true,
		Kind: kit.Kind[schema.LoadBalancerType]{
			Collection: func(c *cloud.Client) *cloud.Collection[schema.LoadBalancerType] { return c.LoadBalancerTypes },
			Attributes: func(t *schema.LoadBalancerType) tfkit.Object {
				return kit.ShowDeprecationOrNull(t.Deprecation).With(tfkit.Object{
					"description": t.Description, "max_connections": t.MaxConnections, "max_services": t.MaxServices,
					"max_targets": t.MaxTargets, "max_assigned_certificates": t.MaxAssignedCertificates,
				})
			},
		},
		Item: kit.EntrySchema.With(kit.DeprecationSchema).With(tfkit.Schema{
			"max_connections":           tfkit.Int("The most connections at once."),
			"max_services":              tfkit.Int("The most services."),
			"max_targets":               tfkit.Int("The most targets."),
			"max_assigned_certificates": tfkit.Int("The most certificates."),
		}),
	}.DataSources()
}
