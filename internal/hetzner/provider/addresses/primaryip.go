// Package addresses declares public addresses: primary IPs, floating IPs and their reverse DNS.
package addresses

import (
	"context"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/firewalls"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// PrimaryIPResource declares hcloud_primary_ip.
func PrimaryIPResource() kit.Resource {
	return kit.Resource{
		Name:       "primary_ip",
		Doc:        "A public address that can outlive its server.",
		Schema:     primaryIPSchema,
		Read:       primaryIPs.Read,
		Create:     savePrimaryIP,
		Update:     savePrimaryIP,
		Delete:     deletePrimaryIP,
		Plan:       planPrimaryIP,
		PlanDelete: planPrimaryIPDeletion,
		Import:     primaryIPs.Import,
		ImportID:   tfkit.IDForm("$id"),
		List:       primaryIPs.List,
		Orphans:    primaryIPs.Orphans,
		Export:     exportPrimaryIP,
		Protection: "delete_protection",
	}
}

var primaryIPSchema = addressSchema.With(tfkit.Schema{
	"id":                kit.NumberID,
	"name":              kit.UniqueName,
	"labels":            kit.Labels,
	"delete_protection": kit.Protection,
	"location":          kit.Location,
	"datacenter":        kit.Datacenter,
	"assignee_id": tfkit.Int("The id of the server that holds it, or 0. " +
		"Assigning and unassigning stop that server for a moment.").Link().Unwritten().RefersTo("hcloud_server"),
	// The API calls a free address's assignee type "unassigned", whatever was sent.
	"assignee_type": tfkit.String("`server`.").
		OptionalComputed().Unwritten().Check(tfkit.OneOf("server", "unassigned", "load_balancer")).
		Same(func(a, b string) bool { return a == "unassigned" || b == "unassigned" }),
	"auto_delete": tfkit.Bool("Whether it is deleted with its server. " +
		"One that the server's `public_net` names is kept anyway.").Default(false),
})

var primaryIPs = kit.Kind[schema.PrimaryIP]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.PrimaryIP] { return c.PrimaryIPs },
	Attributes: primaryIPAttributes,
}

func primaryIPAttributes(ip *schema.PrimaryIP) tfkit.Object {
	return showAddress(ip.IP).With(tfkit.Object{
		"type": ip.Type, "location": kit.NameOrID(&ip.Location),
		"assignee_id": cloud.Value(ip.AssigneeID), "assignee_type": ip.AssigneeType,
		"auto_delete": ip.AutoDelete, "delete_protection": ip.Protection.Delete,
	})
}

func savePrimaryIP(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return primaryIPs.Shown(c.SavePrimaryIP(ctx, cloud.PrimaryIP{
		Named:      kit.Named(change.Object),
		Type:       change.String("type"),
		Location:   strings.ToLower(change.String("location")),
		AutoDelete: change.Bool("auto_delete"),
		Protected:  change.Bool("delete_protection"),
		Server:     kit.Linked(change, "assignee_id"),
	}))
}

func deletePrimaryIP(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DeletePrimaryIP(ctx, state.Int("id"), state.Int("assignee_id"))
}

func planPrimaryIP(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	kit.PlanLocation(ctx, c, change, "location")
	if change.Creating() && !change.Config.Has("location") && !change.Config.Has("datacenter") &&
		!change.Config.Has("assignee_id") {
		change.Fail("location", "Invalid attribute combination", "One of location and assignee_id must be set.")
	}
	if change.Changed("assignee_id") && (!change.Creating() || change.Config.Has("assignee_id")) {
		change.Run.Note(firewalls.AddressGained, tfkit.Object{"server_id": change.Get("assignee_id")})
		change.Recompute("assignee_type")
		change.Warn("assignee_id", "A server will be powered off",
			"The API moves a primary IP only on a stopped server. "+
				"Each server that gains or loses this address is shut down and started again.")
		kit.CheckSameLocation(ctx, c, change, "assignee_id", change.String("location"))
	}
	return nil
}

func planPrimaryIPDeletion(report tfkit.Report, prior tfkit.Object) {
	if prior.Has("assignee_id") && prior.String("assignee_type") != "load_balancer" {
		report.Warn("", "Deleting a primary IP may power off its server",
			"If server %d still holds %s by then, it is shut down, loses the address and is started again.",
			prior.Int("assignee_id"), prior.String("ip_address"))
	}
}

func exportPrimaryIP(ctx context.Context, c *cloud.Client, draft *tfkit.Draft) error {
	automatic, err := c.GoesWithServer(ctx, draft.Int("id"))
	switch {
	case automatic:
		draft.LeftOut = "made and deleted with a server"
	case draft.String("assignee_type") == "load_balancer":
		draft.LeftOut = "made and deleted with a load balancer"
	case draft.Name == "primary_ip-"+draft.String("id"):
		draft.Name = draft.String("type")
	}
	return err
}

// PrimaryIPSources declares hcloud_primary_ip and hcloud_primary_ips.
func PrimaryIPSources() []kit.DataSource {
	return kit.Lookups[schema.PrimaryIP]{
		Kind:   primaryIPs,
		Name:   "primary_ip",
		Plural: "primary_ips",
		Item:   primaryIPSchema,
		Keys:   []string{"ip_address"},
		Match: map[string]func(*schema.PrimaryIP, string) bool{
			"ip_address": func(live *schema.PrimaryIP, value string) bool { return sameAddress(live.IP, value) },
		},
	}.DataSources()
}
