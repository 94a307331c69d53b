package provider

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func showLink(link schema.ServerPrivateNet) object {
	return object{"network_id": link.Network, "ip": link.IP, "alias_ips": link.AliasIPs, "mac_address": link.MACAddress}
}

func serverNetworkResource() resource {
	shown := func(place object, server *schema.Server, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		link := cloud.ServerLink(server, attachment(place).Network)
		if link == nil {
			return nil, converge.ErrNotFound
		}
		return showLink(*link).With(object{"id": cloud.LinkID(server.ID, link.Network)}), nil
	}
	return placeResource(resource{
		Name: "server_network", Doc: "A server's place in a network. A server that was created with no interface starts once it has this one.",
		Schema: serverPlaceSchema.With(tfkit.Schema{"server_id": parent("The server's id.")}),
		Create: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			server, err := c.AttachServer(ctx, change.Int("server_id"), attachment(change.Object))
			return shown(change.Object, server, err)
		},
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			server, err := c.Servers.Find(ctx, state.Int("server_id"))
			return shown(state.Object, server, err)
		},
		Update: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			want := attachment(change.Object)
			if !change.Changed("alias_ips") {
				want.Aliases = nil
			}
			server, err := c.SetAliases(ctx, change.Int("server_id"), want)
			return shown(change.Object, server, err)
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DetachServer(ctx, state.Int("server_id"), attachment(state.Object).Network)
		},
	}, "server_id")
}
