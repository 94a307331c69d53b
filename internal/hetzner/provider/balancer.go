package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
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
			"load_balancer_type": balancer.LoadBalancerType.Name, "location": balancer.Location.Name, "network_zone": balancer.Location.NetworkZone,
			"ipv4": balancer.PublicNet.IPv4.IP, "ipv6": balancer.PublicNet.IPv6.IP, "network_id": link.Network, "network_ip": link.IP,
			"algorithm": []object{{"type": balancer.Algorithm.Type}}, "delete_protection": balancer.Protection.Delete,
			"service": tfkit.Each(balancer.Services, showService),
			"target": tfkit.Each(balancer.Targets, func(target schema.LoadBalancerTarget) object {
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
	shown := func(own object, live *schema.LoadBalancer, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		return balancers.show(live).With(object{"load_balancer_type": spelled(&live.LoadBalancerType, own.String("load_balancer_type"))}), nil
	}
	save := func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
		was, want := inlineBackends(change.Prior), inlineBackends(change.Object)
		live, err := c.SaveLoadBalancer(ctx, cloud.LoadBalancer{
			Named: named(change.Object), Type: strings.ToLower(change.String("load_balancer_type")), Location: strings.ToLower(change.String("location")),
			Zone: change.String("network_zone"), Algorithm: change.Object.Object("algorithm").String("type"), Protected: change.Bool("delete_protection"),
			Add: cloud.Without(want, was), Remove: cloud.Without(was, want),
		})
		return shown(change.Object, live, err)
	}
	return balancers.resource(resource{
		Name: "load_balancer", Doc: "A load balancer.", Schema: balancerSchema, Plan: planBalancer, Create: save, Update: save,
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			live, err := c.LoadBalancers.Find(ctx, state.Int("id"))
			return shown(state.Object, live, err)
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DeleteLoadBalancer(ctx, state.Int("id"))
		},
	}, nil)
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
		if err := errors.Join(planLocation(ctx, c, change, "location"), checkZone(ctx, c, change)); err != nil {
			return err
		}
	}
	if !change.Changed("load_balancer_type") {
		return nil
	}
	want, err := choose(ctx, change, "load_balancer_type", c.LoadBalancerTypes)
	switch {
	case want == nil:
	case cloud.Is(want, change.Prior.String("load_balancer_type")):
		change.Keep("load_balancer_type")
	default:
		warnIfDeprecated(change, "load_balancer_type", want.Name, want.Deprecation)
	}
	return err
}

func balancerSources() []dataSource {
	probe := probeSchema.With(tfkit.Schema{"status_codes": tfkit.List("The status codes that count as healthy, less patterns such as `2??`.", tfkit.Int(""))})
	service := serviceSchema.Without("id", "load_balancer_id").With(tfkit.Schema{
		"http":         plainList("HTTP settings.", serviceHTTPSchema.With(tfkit.Schema{"certificates": tfkit.List("The certificates' ids.", tfkit.String(""))})),
		"health_check": plainList("How targets are checked.", healthCheckSchema.With(tfkit.Schema{"http": plainList("The HTTP request.", probe)})),
	})
	return lookups[schema.LoadBalancer]{
		kind: kind[schema.LoadBalancer]{of: balancers.of, more: func(balancer *schema.LoadBalancer) object {
			return balancers.more(balancer).With(object{"service": tfkit.Each(balancer.Services, showServiceWithNumbers)})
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

func balancerTypeSources() []dataSource {
	return lookups[schema.LoadBalancerType]{
		name: "load_balancer_type", plural: "load_balancer_types", static: true,
		kind: kind[schema.LoadBalancerType]{
			of: func(c *cloud.Client) *cloud.Collection[schema.LoadBalancerType] { return c.LoadBalancerTypes },
			more: func(t *schema.LoadBalancerType) object {
				notice := showDeprecation(t.Deprecation)
				if t.Deprecation == nil { // The official provider has null here, and "" for the other types.
					notice = object{"is_deprecated": false}
				}
				return notice.With(object{
					"description": t.Description, "max_connections": t.MaxConnections, "max_services": t.MaxServices,
					"max_targets": t.MaxTargets, "max_assigned_certificates": t.MaxAssignedCertificates,
				})
			},
		},
		item: entrySchema.With(deprecationSchema).With(tfkit.Schema{
			"max_connections": tfkit.Int("The most connections at once."), "max_services": tfkit.Int("The most services."),
			"max_targets": tfkit.Int("The most targets."), "max_assigned_certificates": tfkit.Int("The most certificates."),
		}),
	}.sources()
}

func balancerNetworkResource() resource {
	shown := func(place object, balancer *schema.LoadBalancer, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		link := cloud.BalancerLink(balancer, attachment(place).Network)
		if link == nil {
			return nil, converge.ErrNotFound
		}
		return object{"id": cloud.LinkID(balancer.ID, link.Network), "network_id": link.Network, "ip": link.IP, "enable_public_interface": balancer.PublicNet.Enabled}, nil
	}
	return placeResource(resource{
		Name: "load_balancer_network", Doc: "A load balancer's place in a network. Its private targets go with it.",
		Schema: placeSchema.With(tfkit.Schema{
			"load_balancer_id":        parent("The load balancer's id."),
			"enable_public_interface": tfkit.Bool("Whether it still answers on its public addresses.").Default(true),
		}),
		Create: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			live, err := c.AttachBalancer(ctx, change.Int("load_balancer_id"), attachment(change.Object), change.Bool("enable_public_interface"))
			return shown(change.Object, live, err)
		},
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			live, err := c.LoadBalancers.Find(ctx, state.Int("load_balancer_id"))
			return shown(state.Object, live, err)
		},
		Update: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			live, err := c.SetPublicInterface(ctx, change.Int("load_balancer_id"), change.Bool("enable_public_interface"))
			return shown(change.Object, live, err)
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DetachBalancer(ctx, state.Int("load_balancer_id"), attachment(state.Object).Network)
		},
	}, "load_balancer_id")
}
