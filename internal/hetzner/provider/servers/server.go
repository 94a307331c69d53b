// Package servers declares servers and what they are made from: images, snapshots, types, SSH keys
// and placement groups. The server's schema and plan rules have files of their own.
package servers

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/hetzner/provider/networks"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares hcloud_server.
func Resource() kit.Resource {
	return kit.Resource{
		Name:       "server",
		Doc:        "A virtual machine.",
		Schema:     serverSchema,
		Read:       readServer,
		Create:     createServer,
		Update:     updateServer,
		Delete:     deleteServer,
		Plan:       planServer,
		PlanRemove: networks.PlanServerRemoval,
		Import:     servers.Import,
		ImportID:   tfkit.IDForm("$id"),
		Adopt:      adoptServer,
		List:       servers.List,
		Orphans:    servers.Orphans,
		Export:     exportServer,
		Server:     true,
		Protection: "delete_protection",
		Timeout:    90 * time.Minute,
	}
}

var servers = kit.Kind[schema.Server]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.Server] { return c.Servers },
	Attributes: serverAttributes,
}

func serverAttributes(server *schema.Server) tfkit.Object {
	public := server.PublicNet
	shown := tfkit.Object{
		"server_type": kit.NameOrID(&server.ServerType), "location": kit.NameOrID(&server.Location),
		"status": server.Status, "primary_disk_size": server.PrimaryDiskSize,
		"ipv4_address": public.IPv4.IP, "ipv6_network": public.IPv6.IP, "ipv6_address": "",
		"backups": cloud.Value(server.BackupWindow) != "", "backup_window": cloud.Value(server.BackupWindow),
		"delete_protection": server.Protection.Delete, "rebuild_protection": server.Protection.Rebuild,
		"placement_group_id": cloud.Value(server.PlacementGroup).ID, "firewall_ids": firewallsOf(server),
		"network": lists.Each(server.PrivateNet, networks.ShowLink),
	}
	if prefix, err := netip.ParsePrefix(public.IPv6.IP); err == nil {
		shown["ipv6_address"] = prefix.Addr().Next()
	}
	if server.Image != nil {
		shown["image"] = kit.NameOrID(server.Image)
	}
	if server.ISO != nil {
		shown["iso"] = server.ISO.Name
	}
	return shown
}

func firewallsOf(server *schema.Server) []int64 {
	return kit.Sorted(lists.Each(server.PublicNet.Firewalls, func(firewall schema.ServerFirewall) int64 {
		return firewall.ID
	}))
}

// showServer maps a server for its resource, which shows only the links that it declares, or all after an import.
func showServer(own tfkit.Object, imported bool, live *schema.Server, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	// An installer ejects its ISO, and attaching it again would restart the server.
	shown := servers.Show(live).Without("iso")
	if own.Has("power_state") && cloud.CanStart(live) {
		shown["power_state"] = cloud.Power(live.Status)
	}
	if own.Bool("ignore_remote_firewall_ids") {
		shown["firewall_ids"] = append(firewallsOf(live), own.Ints("firewall_ids")...)
	}
	if !imported {
		declared := lists.Each(own.Objects("network"), func(place tfkit.Object) int64 {
			return networks.Attachment(place).Network
		})
		links := slices.DeleteFunc(slices.Clone(live.PrivateNet), func(link schema.ServerPrivateNet) bool {
			return !slices.Contains(declared, link.Network)
		})
		shown["network"] = lists.Each(links, networks.ShowLink)
	}
	if own.Has("public_net") || imported {
		shown["public_net"] = []tfkit.Object{showPublicNet(own, imported, live)}
	}
	return shown, nil
}

// showPublicNet shows a missing or another address as drift, but not one that an
// hcloud_primary_ip resource has assigned to a family that the block leaves out.
func showPublicNet(own tfkit.Object, imported bool, live *schema.Server) tfkit.Object {
	block, declared := tfkit.Object{}, publicNet(own)
	for i, held := range cloud.PublicIPs(live) {
		family := cloud.Families[i]
		if declared[i].Enabled || imported {
			block[family+"_enabled"] = held != 0
		}
		if imported {
			block[family] = held
		} else if declared[i].IP != 0 && declared[i].IP != held {
			block[family] = 0 // Whatever it holds, the block does not name it.
		}
	}
	return block
}

func readServer(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	live, err := c.Servers.Find(ctx, state.Int("id"))
	return showServer(state.Object, state.Imported(), live, err)
}

func createServer(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	want := declaredServer(change.Object)
	want.UserData, want.Power = change.Config.String("user_data"), cmp.Or(want.Power, cloud.Running)
	live, err := c.CreateServer(ctx, want)
	return showServer(change.Object, false, live, err)
}

func updateServer(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	was, want := declaredServer(change.Prior), declaredServer(change.Object)
	was.Power, was.Firewalls = cloud.Power(change.Prior.String("status")), ownFirewalls(change)
	if change.Unfinished() || change.Known("status") && change.Changed("status") {
		want.Power = cmp.Or(want.Power, cloud.Running)
	}
	if change.Changed("user_data") {
		want.UserData = change.Config.String("user_data")
	}
	for i, place := range want.Networks {
		// Aliases that the plan does not change may have moved since, as a cluster's do.
		if j := slices.IndexFunc(was.Networks, func(old cloud.Attachment) bool {
			return old.Network == place.Network
		}); j >= 0 &&
			place.Accepts(was.Networks[j].IP) && lists.SameMembers(was.Networks[j].Aliases, place.Aliases) {
			want.Networks[i].Aliases = nil
		}
	}
	live, err := c.UpdateServer(ctx, was, want)
	return showServer(change.Object, false, live, err)
}

// ownFirewalls returns those of the prior firewalls that this resource may take off.
func ownFirewalls(change *tfkit.Change) []int64 {
	prior := change.Prior.Ints("firewall_ids")
	if _, known := change.Linked("firewall_ids"); !known && change.Bool("ignore_remote_firewall_ids") {
		return lists.Among(prior, change.Ints("firewall_ids"))
	}
	return prior
}

func declaredServer(o tfkit.Object) cloud.Server {
	grace, _ := time.ParseDuration(strings.TrimSpace(o.String("shutdown_timeout"))) // The schema has checked it.
	places := lists.Each(o.Objects("network"), networks.Attachment)
	slices.SortFunc(places, func(a, b cloud.Attachment) int { return cmp.Compare(a.Network, b.Network) })
	return cloud.Server{
		Named:    kit.Named(o),
		Type:     strings.ToLower(o.String("server_type")),
		Image:    o.String("image"),
		Location: strings.ToLower(o.String("location")),
		SSHKeys:  o.Strings("ssh_keys"), PublicNet: publicNet(o), Networks: places, Firewalls: o.Ints("firewall_ids"),
		PlacementGroup: o.Int("placement_group_id"), ISO: o.String("iso"), Rescue: o.String("rescue"),
		KeepDisk: o.Bool("keep_disk"), Backups: o.Bool("backups"), Protected: o.Bool("delete_protection"),
		Power: o.String("power_state"), Grace: cmp.Or(grace, cloud.DefaultGrace),
	}
}

func publicNet(server tfkit.Object) (public cloud.PublicNet) {
	block := server.Object("public_net")
	for i, family := range cloud.Families {
		if public[i].Enabled = block == nil || block.Get(family+"_enabled") != false; public[i].Enabled {
			public[i].IP = block.Int(family)
		}
	}
	return public
}

func deleteServer(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	was := declaredServer(state.Object)
	if !state.Bool("shutdown_before_deletion") {
		was.Grace = 0
	}
	if state.Imported() {
		if err := c.UnnameAutomatic(ctx, &was.PublicNet); err != nil {
			return err
		}
	}
	return c.DeleteServer(ctx, was.ID, was.PublicNet, was.Grace)
}

func adoptServer(imported, config tfkit.Object) tfkit.Object {
	adopted := tfkit.Object{}
	if config.Has("power_state") {
		adopted["power_state"] = cloud.Power(imported.String("status"))
	}
	if block, wanted := imported.Object("public_net"), config.Object("public_net"); block != nil && wanted != nil {
		for _, family := range cloud.Families {
			if !wanted.Has(family) {
				block = block.With(tfkit.Object{family: 0})
			}
			if wanted.Get(family+"_enabled") == false {
				block = block.With(tfkit.Object{family: wanted.Int(family)})
			}
		}
		adopted["public_net"] = []tfkit.Object{block}
	}
	adopted["network"] = lists.Each(imported.Objects("network"), func(place tfkit.Object) tfkit.Object {
		for _, wanted := range config.Objects("network") {
			place = networks.AdoptSubnet(place, wanted)
		}
		return place
	})
	return adopted
}
