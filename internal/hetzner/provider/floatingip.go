package provider

import (
	"context"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var floatingIPs = kind[schema.FloatingIP]{
	of: func(c *cloud.Client) *cloud.Collection[schema.FloatingIP] { return c.FloatingIPs },
	more: func(ip *schema.FloatingIP) object {
		return showAddress(ip.IP).With(object{
			"type": ip.Type, "description": cloud.Value(ip.Description), "home_location": nameOrID(&ip.HomeLocation),
			"server_id": cloud.Value(ip.Server), "delete_protection": ip.Protection.Delete,
		})
	},
}

var floatingIPSchema = addressSchema.With(tfkit.Schema{
	"id": textID, "labels": labels, "delete_protection": protection, "home_location": location, "description": description,
	"name":      tfkit.String("A name that is unique in the project. Default: one that the API picks.").OptionalComputed().Check(tfkit.NotBlank),
	"server_id": tfkit.Int("The id of the server that it is assigned to, or 0.").Link(),
})

func floatingIPResource() resource {
	return floatingIPs.resource(resource{
		Name: "floating_ip", Doc: "A public address that moves between running servers.", Schema: floatingIPSchema,
		Plan: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
			if change.Creating() && !change.Config.Has("home_location") && !change.Config.Has("server_id") {
				change.Fail("home_location", "Invalid attribute combination", "One of home_location and server_id must be set.")
			}
			if change.Changed("server_id") && change.Prior.Has("server_id") {
				warnOfMove(change, change.Prior.Int("server_id"))
			}
			planLocation(ctx, c, change, "home_location")
			return nil
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DeleteFloatingIP(ctx, state.Int("id"))
		},
		Orphans: func(ctx context.Context, c *cloud.Client, planned object) ([]string, error) {
			if planned.Known("name") {
				return floatingIPs.orphans(ctx, c, planned)
			}
			return lookalikes(ctx, c.FloatingIPs, nil, planned, "", func(live *schema.FloatingIP) bool {
				return live.Type == planned.String("type") && live.Name == "floating_ip-"+text(live.ID)
			})
		},
	}, func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.FloatingIP, error) {
		return c.SaveFloatingIP(ctx, cloud.FloatingIP{
			Named: named(change.Object), Type: change.String("type"), Location: strings.ToLower(change.String("home_location")),
			Description: change.String("description"), Protected: change.Bool("delete_protection"), Server: linked(change, "server_id"),
		})
	})
}

func warnOfMove(change *tfkit.Change, from int64) {
	change.Warn("server_id", "A floating IP leaves its server", "Server %d stops getting the address's traffic, and open connections break.", from)
}

func floatingIPSources() []dataSource {
	return lookups[schema.FloatingIP]{
		kind: floatingIPs, name: "floating_ip", plural: "floating_ips", item: floatingIPSchema, plain: true, keys: []string{"ip_address"},
		one: tfkit.Schema{"selector": oldSelector},
		match: map[string]func(*schema.FloatingIP, string) bool{
			"ip_address": func(live *schema.FloatingIP, value string) bool { return sameAddress(live.IP, value) },
		},
	}.sources()
}
