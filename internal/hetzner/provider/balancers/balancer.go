// Package balancers declares load balancers with their services, targets and types.
package balancers

import (
	"context"
	"fmt"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares hcloud_load_balancer.
func Resource() kit.Resource {
	return kit.Resource{
		Name:       "load_balancer",
		Doc:        "A load balancer.",
		Schema:     balancerSchema,
		Read:       balancers.Read,
		Create:     saveBalancer,
		Update:     saveBalancer,
		Delete:     deleteBalancer,
		Plan:       planBalancer,
		Import:     balancers.Import,
		ImportID:   tfkit.IDForm("$id"),
		List:       balancers.List,
		Orphans:    balancers.Orphans,
		Export:     exportBalancer,
		Protection: "delete_protection",
	}
}

var balancerSchema = tfkit.Schema{
	"id":                 kit.TextID,
	"name":               kit.UniqueName,
	"labels":             kit.Labels,
	"delete_protection":  kit.Protection,
	"location":           kit.Location,
	"load_balancer_type": tfkit.String("The type's name, such as `lb11`.").Required().Same(strings.EqualFold),
	"network_zone": tfkit.String("The network zone, if the API is to pick the location.").
		OptionalComputed().Replaces().Unwritten(),
	"algorithm": tfkit.ListBlock("How a target is chosen.", tfkit.Schema{
		"type": tfkit.String("`round_robin` or `least_connections`.").
			Reverts("round_robin").Check(tfkit.OneOf("round_robin", "least_connections")),
	}).Reverts([]tfkit.Object{{"type": "round_robin"}}).Items(0, 1),
	"target": tfkit.SetBlock("A server to send traffic to. Targets of other resources are left alone.", tfkit.Schema{
		"type":      tfkit.String("`server`.").Required().Check(tfkit.OneOf("server")),
		"server_id": tfkit.Int("The server's id.").Optional().RefersTo("hcloud_server"),
		"use_private_ip": tfkit.Bool("Has no effect.").
			Default(false).Unreadable().Deprecated("It has no effect here. Use hcloud_load_balancer_target."),
	}).Shared().Deprecated("Use hcloud_load_balancer_target.").Key(func(target tfkit.Object) string {
		if !target.Known("type", "server_id") {
			return ""
		}
		return fmt.Sprint(target.String("type"), " ", target.Int("server_id"))
	}),
	"ipv4":       tfkit.String("The public IPv4 address.").Assigned(),
	"ipv6":       tfkit.String("The public IPv6 address.").Assigned(),
	"network_id": tfkit.Int("The id of its network."), "network_ip": tfkit.String("Its address there."),
}

var balancers = kit.Kind[schema.LoadBalancer]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.LoadBalancer] { return c.LoadBalancers },
	Attributes: balancerAttributes,
}

func balancerAttributes(balancer *schema.LoadBalancer) tfkit.Object {
	var link schema.LoadBalancerPrivateNet
	if len(balancer.PrivateNet) > 0 {
		link = balancer.PrivateNet[0]
	}
	return tfkit.Object{
		"load_balancer_type": kit.NameOrID(&balancer.LoadBalancerType), "location": kit.NameOrID(&balancer.Location),
		"network_zone": balancer.Location.NetworkZone,
		"ipv4":         balancer.PublicNet.IPv4.IP, "ipv6": balancer.PublicNet.IPv6.IP,
		"network_id": link.Network, "network_ip": link.IP,
		"algorithm": []tfkit.Object{{"type": balancer.Algorithm.Type}}, "delete_protection": balancer.Protection.Delete,
		"service": lists.Each(balancer.Services, showService),
		"target": lists.Each(balancer.Targets, func(target schema.LoadBalancerTarget) tfkit.Object {
			return tfkit.Object{
				"type":           target.Type,
				"server_id":      cloud.Value(target.Server).ID,
				"label_selector": cloud.Value(target.LabelSelector).Selector,
			}
		}),
	}
}

func saveBalancer(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	was, want := inlineBackends(change.Prior), inlineBackends(change.Object)
	return balancers.Shown(c.SaveLoadBalancer(ctx, cloud.LoadBalancer{
		Named:     kit.Named(change.Object),
		Type:      strings.ToLower(change.String("load_balancer_type")),
		Location:  strings.ToLower(change.String("location")),
		Zone:      change.String("network_zone"),
		Algorithm: change.Object.Object("algorithm").String("type"),
		Protected: change.Bool("delete_protection"),
		Add:       lists.Without(want, was...), Remove: lists.Without(was, want...),
	}))
}

func inlineBackends(balancer tfkit.Object) (backends []cloud.Backend) {
	for _, target := range balancer.Objects("target") {
		if target.Has("server_id") {
			backends = append(backends, cloud.Backend{Type: "server", Value: target.String("server_id")})
		}
	}
	return backends
}

func deleteBalancer(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DeleteLoadBalancer(ctx, state.Int("id"))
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
		kit.CheckZone(ctx, c, change)
	}
	kit.PlanLocation(ctx, c, change, "location")
	if want := kit.ChooseAnew(ctx, change, "load_balancer_type", c.LoadBalancerTypes); want != nil {
		kit.WarnIfDeprecated(change, "load_balancer_type", want.Name, want.Deprecation)
	}
	return nil
}

func exportBalancer(_ context.Context, _ *cloud.Client, draft *tfkit.Draft) error {
	kit.LeaveOutLabelled(draft, "hcloud-ccm/service-uid", "", "Kubernetes' cloud controller manager")
	return nil
}
