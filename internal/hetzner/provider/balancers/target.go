package balancers

import (
	"cmp"
	"context"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// TargetResource declares hcloud_load_balancer_target.
func TargetResource() kit.Resource {
	return kit.Resource{
		Name:     "load_balancer_target",
		Doc:      "Where a load balancer sends traffic.",
		Schema:   backendSchema,
		Read:     readTarget,
		Create:   createTarget,
		Update:   updateTarget,
		Delete:   deleteTarget,
		Plan:     planTarget,
		Import:   importTarget,
		ImportID: targetImportID,
		List:     listTargets,
		Orphans:  targetOrphans,
		Export:   exportTarget,
	}
}

var backendSchema = tfkit.Schema{
	"id":               kit.TextID,
	"load_balancer_id": kit.Parent("The load balancer's id.", "hcloud_load_balancer"),
	"type": tfkit.String("`server`, `label_selector` or `ip`.").
		Required().Replaces().Check(tfkit.OneOf("server", "label_selector", "ip")),
	"server_id":      tfkit.Int("The server's id.").Optional().Replaces().RefersTo("hcloud_server"),
	"label_selector": tfkit.String("A selector of servers.").Optional().Replaces(),
	"ip":             kit.Address.Doc("The address of a dedicated server.").Optional().Replaces(),
	"use_private_ip": tfkit.Bool("Whether to reach servers through the network. It waits for both to be in one.").
		Reverts(false),
}

// targetArguments names the argument that each type of target needs.
var targetArguments = map[string]string{"server": "server_id", "label_selector": "label_selector", "ip": "ip"}

func backend(target tfkit.Object) cloud.Backend {
	b := cloud.Backend{Type: target.String("type"), Private: target.Bool("use_private_ip")}
	if argument, known := targetArguments[b.Type]; known {
		b.Value = target.String(argument)
	}
	return b
}

func shownTarget(own tfkit.Object, balancer *schema.LoadBalancer, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	target := backend(own).In(balancer)
	if target == nil {
		return nil, converge.ErrNotFound
	}
	shown := tfkit.Object{"id": cloud.BackendOf(*target).ID(balancer.ID)}
	if target.Type != "ip" {
		shown["use_private_ip"] = target.UsePrivateIP
	}
	return shown, nil
}

func readTarget(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	live, err := c.LoadBalancers.Find(ctx, state.Int("load_balancer_id"))
	return shownTarget(state.Object, live, err)
}

func createTarget(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	live, err := c.AddBackend(ctx, change.Int("load_balancer_id"), backend(change.Object))
	return shownTarget(change.Object, live, err)
}

func updateTarget(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	live, err := c.RerouteBackend(ctx, change.Int("load_balancer_id"), backend(change.Object))
	return shownTarget(change.Object, live, err)
}

func deleteTarget(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.RemoveBackend(ctx, state.Int("load_balancer_id"), backend(state.Object))
}

func planTarget(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	argument, known := targetArguments[change.String("type")]
	switch {
	case !kit.ExactlyOne(change, "server_id", "label_selector", "ip"), !known:
	case !change.Has(argument):
		change.Fail("type", "Invalid attribute combination", "A target of type %s needs %s.", change.String("type"),
			argument)
	case argument == "ip" && change.Bool("use_private_ip"):
		change.Fail("use_private_ip", "Invalid attribute combination",
			"use_private_ip is only for servers and selectors.")
	case !change.Creating() && change.Changed("use_private_ip"):
		change.Warn("use_private_ip", "A target will get no traffic for a moment",
			"The API cannot change a target, so it is removed and added again.")
	}
	return nil
}

func importTarget(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	const form = "LOAD_BALANCER_ID__TYPE__VALUE, where TYPE is server, label_selector or ip"
	balancer, rest, err := kit.SplitID(id, "__", form)
	kind, value, _ := strings.Cut(rest, "__")
	if err == nil && kind == "server" {
		_, err = kit.ParseID(value, form)
	}
	if err != nil || targetArguments[kind] == "" || value == "" {
		return nil, kit.BadID(id, form)
	}
	return tfkit.Object{
		"id":                  cloud.Backend{Type: kind, Value: value}.ID(balancer),
		"load_balancer_id":    balancer,
		"type":                kind,
		targetArguments[kind]: value,
	}, nil
}

func targetImportID(attribute func(name string) string) string {
	balancer, targetType := attribute("load_balancer_id"), attribute("type")
	values := map[string]string{
		"server": attribute("server_id"), "label_selector": attribute("label_selector"), "ip": attribute("ip"),
	}
	return balancer + "__" + targetType + "__" + values[targetType]
}

func listTargets(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return kit.ListParts(ctx, c.LoadBalancers, func(balancer *schema.LoadBalancer) []tfkit.Object {
		return lists.Each(lists.Each(balancer.Targets, cloud.BackendOf), func(b cloud.Backend) tfkit.Object {
			return tfkit.Object{
				"id": b.ID(balancer.ID), "load_balancer_id": balancer.ID, "type": b.Type,
				targetArguments[b.Type]: b.Value, "use_private_ip": b.Private,
			}
		})
	})
}

func targetOrphans(_ context.Context, _ *cloud.Client, planned tfkit.Object) ([]string, error) {
	return kit.Candidate(planned, backend(planned).ImportID(planned.Int("load_balancer_id")), "load_balancer_id",
		"type", "server_id", "label_selector", "ip")
}

// exportTarget puts a private target after the places in the network that it needs.
func exportTarget(ctx context.Context, c *cloud.Client, draft *tfkit.Draft) error {
	draft.Name = cmp.Or(draft.String("label_selector"), draft.String("ip"))
	balancer, err := c.LoadBalancers.Find(ctx, draft.Int("load_balancer_id"))
	if err != nil || !draft.Bool("use_private_ip") {
		return err
	}
	for _, link := range balancer.PrivateNet {
		draft.Follow(cloud.LinkID(balancer.ID, link.Network), "hcloud_load_balancer_network")
		draft.Follow(cloud.LinkID(draft.Int("server_id"), link.Network), "hcloud_server_network")
	}
	return nil
}
