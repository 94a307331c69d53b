package provider

import (
	"context"
	"net/netip"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var primaryIPs = kind[schema.PrimaryIP]{
	of: func(c *cloud.Client) *cloud.Collection[schema.PrimaryIP] { return c.PrimaryIPs },
	more: func(ip *schema.PrimaryIP) object {
		return showAddress(ip.IP).With(object{
			"type": ip.Type, "location": nameOrID(&ip.Location),
			"assignee_id": cloud.Value(ip.AssigneeID), "assignee_type": ip.AssigneeType,
			"auto_delete": ip.AutoDelete, "delete_protection": ip.Protection.Delete,
		})
	},
}

// showAddress maps the API's ip, which for IPv6 is a range.
func showAddress(ip string) object {
	if prefix, err := netip.ParsePrefix(ip); err == nil {
		return object{"ip_address": prefix.Addr(), "ip_network": prefix}
	}
	return object{"ip_address": ip, "ip_network": nil}
}

func sameAddress(ip, value string) bool {
	head, _, _ := strings.Cut(ip, "/")
	return tfkit.SameIP(head, value) || tfkit.SameRange(ip, value)
}

var addressSchema = tfkit.Schema{
	"type":       tfkit.String("`ipv4` or `ipv6`.").Required().Replaces().Check(tfkit.OneOf("ipv4", "ipv6")),
	"ip_address": tfkit.String("The address."),
	"ip_network": tfkit.String("The /64, for IPv6."),
}

var primaryIPSchema = addressSchema.With(tfkit.Schema{
	"id": numberID, "name": uniqueName, "labels": labels, "delete_protection": protection, "location": location, "datacenter": datacenter,
	"assignee_id": tfkit.Int("The id of the server that holds it, or 0. Assigning and unassigning stop that server for a moment.").Link(),
	// The API calls a free address's assignee type "unassigned", whatever was sent.
	"assignee_type": tfkit.String("`server`.").OptionalComputed().Check(tfkit.OneOf("server", "unassigned", "load_balancer")).
		Same(func(a, b string) bool { return a == "unassigned" || b == "unassigned" }),
	"auto_delete": tfkit.Bool("Whether it is deleted with its server. One that the server's `public_net` names is kept anyway.").Default(false),
})

func primaryIPResource() resource {
	return primaryIPs.resource(resource{
		Name: "primary_ip", Doc: "A public address that can outlive its server.", Schema: primaryIPSchema, Plan: planPrimaryIP,
		PlanDelete: func(report tfkit.Report, prior object) {
			if prior.Has("assignee_id") && prior.String("assignee_type") != "load_balancer" {
				report.Warn("", "Deleting a primary IP may power off its server",
					"If server %d still holds %s by then, it is shut down, loses the address and is started again.", prior.Int("assignee_id"), prior.String("ip_address"))
			}
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DeletePrimaryIP(ctx, state.Int("id"), state.Int("assignee_id"))
		},
	}, func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.PrimaryIP, error) {
		return c.SavePrimaryIP(ctx, cloud.PrimaryIP{
			Named: named(change.Object), Type: change.String("type"), Location: strings.ToLower(change.String("location")),
			AutoDelete: change.Bool("auto_delete"), Protected: change.Bool("delete_protection"), Server: linked(change, "assignee_id"),
		})
	})
}

func planPrimaryIP(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	planLocation(ctx, c, change, "location")
	if change.Creating() && !change.Config.Has("location") && !change.Config.Has("datacenter") && !change.Config.Has("assignee_id") {
		change.Fail("location", "Invalid attribute combination", "One of location and assignee_id must be set.")
	}
	if change.Changed("assignee_id") && (!change.Creating() || change.Config.Has("assignee_id")) {
		change.Run.Note(addressGained, object{"server_id": change.Get("assignee_id")})
		change.Recompute("assignee_type")
		change.Warn("assignee_id", "A server will be powered off",
			"The API moves a primary IP only on a stopped server. Each server that gains or loses this address is shut down and started again.")
		checkSameLocation(ctx, c, change, "assignee_id", change.String("location"))
	}
	return nil
}

func primaryIPSources() []dataSource {
	return lookups[schema.PrimaryIP]{
		kind: primaryIPs, name: "primary_ip", plural: "primary_ips", item: primaryIPSchema, keys: []string{"ip_address"},
		match: map[string]func(*schema.PrimaryIP, string) bool{
			"ip_address": func(live *schema.PrimaryIP, value string) bool { return sameAddress(live.IP, value) },
		},
	}.sources()
}
