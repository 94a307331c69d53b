package addresses

import (
	"cmp"
	"context"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// FloatingIPResource declares hcloud_floating_ip.
func FloatingIPResource() kit.Resource {
	return kit.Resource{
		Name:       "floating_ip",
		Doc:        "A public address that moves between running servers.",
		Schema:     floatingIPSchema,
		Read:       floatingIPs.Read,
		Create:     saveFloatingIP,
		Update:     saveFloatingIP,
		Delete:     deleteFloatingIP,
		Plan:       planFloatingIP,
		Import:     floatingIPs.Import,
		ImportID:   tfkit.IDForm("$id"),
		List:       floatingIPs.List,
		Orphans:    floatingIPOrphans,
		Export:     exportFloatingIP,
		Protection: "delete_protection",
	}
}

var floatingIPSchema = addressSchema.With(tfkit.Schema{
	"id":                kit.TextID,
	"labels":            kit.Labels,
	"delete_protection": kit.Protection,
	"home_location":     kit.Location,
	"description":       kit.Description,
	"name": tfkit.String("A name that is unique in the project. Default: one that the API picks.").
		OptionalComputed().Check(tfkit.NotBlank),
	"server_id": tfkit.Int("The id of the server that it is assigned to, or 0.").
		Link().Unwritten().RefersTo("hcloud_server"),
})

var floatingIPs = kit.Kind[schema.FloatingIP]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.FloatingIP] { return c.FloatingIPs },
	Attributes: floatingIPAttributes,
}

func floatingIPAttributes(ip *schema.FloatingIP) tfkit.Object {
	return showAddress(ip.IP).With(tfkit.Object{
		"type": ip.Type, "description": cloud.Value(ip.Description), "home_location": kit.NameOrID(&ip.HomeLocation),
		"server_id": cloud.Value(ip.Server), "delete_protection": ip.Protection.Delete,
	})
}

func saveFloatingIP(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return floatingIPs.Shown(c.SaveFloatingIP(ctx, cloud.FloatingIP{
		Named:       kit.Named(change.Object),
		Type:        change.String("type"),
		Location:    strings.ToLower(change.String("home_location")),
		Description: change.String("description"),
		Protected:   change.Bool("delete_protection"),
		Server:      kit.Linked(change, "server_id"),
	}))
}

func deleteFloatingIP(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DeleteFloatingIP(ctx, state.Int("id"))
}

func planFloatingIP(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Creating() && !change.Config.Has("home_location") && !change.Config.Has("server_id") {
		change.Fail("home_location", "Invalid attribute combination", "One of home_location and server_id must be set.")
	}
	if change.Changed("server_id") && change.Prior.Has("server_id") {
		warnOfMove(change, change.Prior.Int("server_id"))
	}
	kit.PlanLocation(ctx, c, change, "home_location")
	return nil
}

func warnOfMove(change *tfkit.Change, from int64) {
	change.Warn("server_id", "A floating IP leaves its server",
		"Server %d stops getting the address's traffic, and open connections break.", from)
}

func floatingIPOrphans(ctx context.Context, c *cloud.Client, planned tfkit.Object) ([]string, error) {
	if planned.Known("name") {
		return floatingIPs.Orphans(ctx, c, planned)
	}
	return kit.Lookalikes(ctx, c.FloatingIPs, nil, planned, "", func(live *schema.FloatingIP) bool {
		return live.Type == planned.String("type") && live.Name == "floating_ip-"+kit.Text(live.ID)
	})
}

func exportFloatingIP(_ context.Context, _ *cloud.Client, draft *tfkit.Draft) error {
	if draft.Name == "floating_ip-"+draft.String("id") {
		draft.Name = cmp.Or(draft.String("description"), draft.String("type"))
		draft.Omit("name")
	}
	return nil
}

// FloatingIPSources declares hcloud_floating_ip and hcloud_floating_ips.
func FloatingIPSources() []kit.DataSource {
	return kit.Lookups[schema.FloatingIP]{
		Kind:   floatingIPs,
		Name:   "floating_ip",
		Plural: "floating_ips",
		Item:   floatingIPSchema,
		Plain:  true,
		Keys:   []string{"ip_address"},
		One:    tfkit.Schema{"selector": kit.OldSelector},
		Match: map[string]func(*schema.FloatingIP, string) bool{
			"ip_address": func(live *schema.FloatingIP, value string) bool { return sameAddress(live.IP, value) },
		},
	}.DataSources()
}
