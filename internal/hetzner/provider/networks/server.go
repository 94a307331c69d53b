package networks

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// ServerPlaceResource declares hcloud_server_network.
func ServerPlaceResource() kit.Resource {
	return kit.Resource{
		Name: "server_network",
		Doc: "A server's place in a network. " +
			"A server that was created with no interface starts once it has this one.",
		Schema:     serverNetworkSchema,
		Read:       readServerPlace,
		Create:     createServerPlace,
		Update:     updateServerPlace,
		Delete:     deleteServerPlace,
		Plan:       planPlaceResource,
		PlanRemove: planServerPlaceRemoval,
		Link:       &tfkit.Link{Key: serverMember.key, Rest: restOfPlace},
		Import:     serverMember.importPlace,
		ImportID:   tfkit.IDForm("$id"),
		Adopt:      AdoptSubnet,
		List:       listServerPlaces,
		Orphans:    serverMember.placeOrphans,
		Export:     exportPlace,
	}
}

var serverNetworkSchema = ServerPlaceSchema.With(tfkit.Schema{
	"id":        placeID,
	"server_id": kit.Parent("The server's id.", "hcloud_server"),
})

func shownServerPlace(place tfkit.Object, server *schema.Server, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	link := cloud.ServerLink(server, Attachment(place).Network)
	if link == nil {
		return nil, converge.ErrNotFound
	}
	return ShowLink(*link).With(tfkit.Object{"id": cloud.LinkID(server.ID, link.Network)}), nil
}

func readServerPlace(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	server, err := c.Servers.Find(ctx, state.Int("server_id"))
	return shownServerPlace(state.Object, server, err)
}

func createServerPlace(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	server, err := c.AttachServer(ctx, change.Int("server_id"), Attachment(change.Object))
	return shownServerPlace(change.Object, server, err)
}

func updateServerPlace(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	want := Attachment(change.Object)
	if !change.Changed("alias_ips") {
		want.Aliases = nil
	}
	server, err := c.SetAliases(ctx, change.Int("server_id"), want)
	return shownServerPlace(change.Object, server, err)
}

func deleteServerPlace(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DetachServer(ctx, state.Int("server_id"), Attachment(state.Object).Network)
}

func planServerPlaceRemoval(ctx context.Context, c *cloud.Client, removal *tfkit.Removal) {
	noteFreedAddress(removal)
	network := Attachment(removal.Prior).Network
	warnOfLostTargets(ctx, c, removal.Run, removal.Report, network, removal.Prior.Int("server_id"))
}

func listServerPlaces(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return kit.ListParts(ctx, c.Servers, func(server *schema.Server) []tfkit.Object {
		return lists.Each(server.PrivateNet, func(link schema.ServerPrivateNet) tfkit.Object {
			return ShowLink(link).
				With(tfkit.Object{"id": cloud.LinkID(server.ID, link.Network), "server_id": server.ID})
		})
	})
}
