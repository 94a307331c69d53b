package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var balancers = kind[schema.LoadBalancer]{
	of: func(c *cloud.Client) *cloud.Collection[schema.LoadBalancer] { return c.LoadBalancers },
	more: func(balancer *schema.LoadBalancer) object {
		var link schema.LoadBalancerPrivateNet
		if len(balancer.PrivateNet) > 0 {
			link = balancer.PrivateNet[0]
		}
		return object{
			"load_balancer_type": nameOrID(&balancer.LoadBalancerType), "location": nameOrID(&balancer.Location),
			"network_zone": balancer.Location.NetworkZone,
			"ipv4":         balancer.PublicNet.IPv4.IP, "ipv6": balancer.PublicNet.IPv6.IP,
			"network_id": link.Network, "network_ip": link.IP,
			"algorithm": []object{{"type": balancer.Algorithm.Type}}, "delete_protection": balancer.Protection.Delete,
			"service": lists.Each(balancer.Services, showService),
			"target": lists.Each(balancer.Targets, func(target schema.LoadBalancerTarget) object {
				return object{"type": target.Type, "server_id": cloud.Value(target.Server).ID, "label_selector": cloud.Value(target.LabelSelector).Selector}
			}),
		}
	},
}

var balancerSchema = tfkit.Schema{
	"id": textID, "name": uniqueName, "labels": labels, "delete_protection": protection, "location": location,
	"load_balancer_type": tfkit.String("The type's name, such as `lb11`.").Required().Same(strings.EqualFold),
	"network_zone":       tfkit.String("The network zone, if the API is to pick the location.").OptionalComputed().Replaces(),
	"algorithm": tfkit.ListBlock("How a target is chosen.", tfkit.Schema{
		"type": tfkit.String("`round_robin` or `least_connections`.").Reverts("round_robin").Check(tfkit.OneOf("round_robin", "least_connections")),
	}).Reverts([]object{{"type": "round_robin"}}).Items(0, 1),
	"target": tfkit.SetBlock("A server to send traffic to. Targets of other resources are left alone.", tfkit.Schema{
		"type":           tfkit.String("`server`.").Required().Check(tfkit.OneOf("server")),
		"server_id":      tfkit.Int("The server's id.").Optional(),
		"use_private_ip": tfkit.Bool("Has no effect.").Default(false).Unreadable().Deprecated("It has no effect here. Use hcloud_load_balancer_target."),
	}).Shared().Deprecated("Use hcloud_load_balancer_target.").Key(func(target object) string {
		if !target.Known("type", "server_id") {
			return ""
		}
		return fmt.Sprint(target.String("type"), " ", target.Int("server_id"))
	}),
	"ipv4": tfkit.String("The public IPv4 address."), "ipv6": tfkit.String("The public IPv6 address."),
	"network_id": tfkit.Int("The id of its network."), "network_ip": tfkit.String("Its address there."),
}

func inlineBackends(balancer object) (backends []cloud.Backend) {
	for _, target := range balancer.Objects("target") {
		if target.Has("server_id") {
			backends = append(backends, cloud.Backend{Type: "server", Value: target.String("server_id")})
		}
	}
	return backends
}

func balancerResource() resource {
	return balancers.resource(resource{
		Name: "load_balancer", Doc: "A load balancer.", Schema: balancerSchema, Plan: planBalancer,
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DeleteLoadBalancer(ctx, state.Int("id"))
		},
	}, func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.LoadBalancer, error) {
		was, want := inlineBackends(change.Prior), inlineBackends(change.Object)
		return c.SaveLoadBalancer(ctx, cloud.LoadBalancer{
			Named: named(change.Object), Type: strings.ToLower(change.String("load_balancer_type")), Location: strings.ToLower(change.String("location")),
			Zone: change.String("network_zone"), Algorithm: change.Object.Object("algorithm").String("type"), Protected: change.Bool("delete_protection"),
			Add: lists.Without(want, was...), Remove: lists.Without(was, want...),
		})
	})
}

func planBalancer(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	for _, target := range change.Config.Objects("target") {
		if !target.Has("server_id") {
			change.Fail("target", "A target has no server", "Each target block needs server_id.")
		}
	}
	if change.Creating() {
		if !change.Config.Has("location") && !change.Config.Has("network_zone") {
			change.Fail("location", "Invalid attribute combination", "One of location and network_zone must be set.")
		}
		checkZone(ctx, c, change)
	}
	planLocation(ctx, c, change, "location")
	if want := chooseAnew(ctx, change, "load_balancer_type", c.LoadBalancerTypes); want != nil {
		warnIfDeprecated(change, "load_balancer_type", want.Name, want.Deprecation)
	}
	return nil
}

func balancerSources() []dataSource {
	probe := probeSchema.With(tfkit.Schema{"status_codes": tfkit.List("The status codes that count as healthy, less patterns such as `2??`.", tfkit.Int(""))})
	service := serviceSchema.Without("id", "load_balancer_id").With(tfkit.Schema{
		"http":         plainList("HTTP settings.", serviceHTTPSchema.With(tfkit.Schema{"certificates": tfkit.List("The certificates' ids.", tfkit.String(""))})),
		"health_check": plainList("How targets are checked.", healthCheckSchema.With(tfkit.Schema{"http": plainList("The HTTP request.", probe)})),
	})
	return lookups[schema.LoadBalancer]{
		kind: kind[schema.LoadBalancer]{of: balancers.of, more: func(balancer *schema.LoadBalancer) object {
			return balancers.more(balancer).With(object{"service": lists.Each(balancer.Services, showServiceWithNumbers)})
		}},
		name: "load_balancer", plural: "load_balancers", plain: true,
		item: balancerSchema.With(tfkit.Schema{
			"algorithm": balancerSchema["algorithm"].Plain(), "service": plainList("Its services.", service),
			"target": plainList("Its targets.", tfkit.Schema{
				"type": tfkit.String("The kind of target."), "server_id": tfkit.Int("The server's id."), "label_selector": tfkit.String("The selector."),
			}),
		}),
	}.sources()
}

func plainList(doc string, fields tfkit.Schema) tfkit.Attr {
	return tfkit.List(doc, tfkit.Nested("", fields)).Plain()
}
