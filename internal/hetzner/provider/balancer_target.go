package provider

import (
	"context"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// targetArguments names the argument that each type of target needs.
var targetArguments = map[string]string{"server": "server_id", "label_selector": "label_selector", "ip": "ip"}

func backend(target object) cloud.Backend {
	b := cloud.Backend{Type: target.String("type"), Private: target.Bool("use_private_ip")}
	if argument, known := targetArguments[b.Type]; known {
		b.Value = target.String(argument)
	}
	return b
}

func targetResource() resource {
	shown := func(own object, balancer *schema.LoadBalancer, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		target := backend(own).In(balancer)
		if target == nil {
			return nil, converge.ErrNotFound
		}
		shown := object{"id": cloud.BackendOf(*target).ID(balancer.ID)}
		if target.Type != "ip" {
			shown["use_private_ip"] = target.UsePrivateIP
		}
		return shown, nil
	}
	return resource{
		Name: "load_balancer_target", Doc: "Where a load balancer sends traffic.", Plan: planTarget, Import: importTarget,
		Schema: tfkit.Schema{
			"id": textID, "load_balancer_id": parent("The load balancer's id."),
			"type":           tfkit.String("`server`, `label_selector` or `ip`.").Required().Replaces().Check(tfkit.OneOf("server", "label_selector", "ip")),
			"server_id":      tfkit.Int("The server's id.").Optional().Replaces(),
			"label_selector": tfkit.String("A selector of servers.").Optional().Replaces(),
			"ip":             address.Doc("The address of a dedicated server.").Optional().Replaces(),
			"use_private_ip": tfkit.Bool("Whether to reach servers through the network. It waits for both to be in one.").Reverts(false),
		},
		Create: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			live, err := c.AddBackend(ctx, change.Int("load_balancer_id"), backend(change.Object))
			return shown(change.Object, live, err)
		},
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			live, err := c.LoadBalancers.Find(ctx, state.Int("load_balancer_id"))
			return shown(state.Object, live, err)
		},
		Update: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			live, err := c.RerouteBackend(ctx, change.Int("load_balancer_id"), backend(change.Object))
			return shown(change.Object, live, err)
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.RemoveBackend(ctx, state.Int("load_balancer_id"), backend(state.Object))
		},
		Orphans: func(_ context.Context, _ *cloud.Client, planned object) ([]string, error) {
			return candidate(planned, backend(planned).ImportID(planned.Int("load_balancer_id")), "load_balancer_id", "type", "server_id", "label_selector", "ip")
		},
	}
}

func planTarget(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	argument, known := targetArguments[change.String("type")]
	switch {
	case !exactlyOne(change, "server_id", "label_selector", "ip"), !known:
	case !change.Has(argument):
		change.Fail("type", "Invalid attribute combination", "A target of type %s needs %s.", change.String("type"), argument)
	case argument == "ip" && change.Bool("use_private_ip"):
		change.Fail("use_private_ip", "Invalid attribute combination", "use_private_ip is only for servers and selectors.")
	case !change.Creating() && change.Changed("use_private_ip"):
		change.Warn("use_private_ip", "A target will get no traffic for a moment", "The API cannot change a target, so it is removed and added again.")
	}
	return nil
}

func importTarget(_ context.Context, _ *cloud.Client, id string) (object, error) {
	const form = "LOAD_BALANCER_ID__TYPE__VALUE, where TYPE is server, label_selector or ip"
	balancer, rest, err := splitID(id, "__", form)
	kind, value, _ := strings.Cut(rest, "__")
	if err == nil && kind == "server" {
		_, err = parseID(value, form)
	}
	if err != nil || targetArguments[kind] == "" || value == "" {
		return nil, badID(id, form)
	}
	return object{"id": cloud.Backend{Type: kind, Value: value}.ID(balancer), "load_balancer_id": balancer, "type": kind, targetArguments[kind]: value}, nil
}
