package servers

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func planServer(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Changed("delete_protection", "rebuild_protection") &&
		change.Known("delete_protection", "rebuild_protection") &&
		change.Bool("delete_protection") != change.Bool("rebuild_protection") {
		change.Fail("rebuild_protection", "Invalid attribute combination",
			"The API needs delete_protection and rebuild_protection to have the same value.")
	}
	kit.PlanLocation(ctx, c, change, "location")
	planISO(ctx, c, change)
	err := errors.Join(planKeys(ctx, c, change), planForeignFirewalls(ctx, c, change))
	if err != nil || change.Failed() {
		return err
	}
	serverType, err := planType(ctx, c, change)
	if err != nil || change.Failed() {
		return err
	}
	if err := planImage(ctx, c, change, serverType); err != nil {
		return err
	}
	planServerNetworks(ctx, c, change)
	stops := planPublicNet(ctx, c, change)
	planServerFirewalls(ctx, c, change)
	if !change.Creating() && !change.Replacing() {
		planDowntime(change, stops)
		planFirstStart(ctx, c, change)
	}
	return nil
}

// planFirstStart finishes an imported server that a killed apply had created but not yet attached and started.
func planFirstStart(ctx context.Context, c *cloud.Client, change *tfkit.Change) {
	if !change.Imported() || !change.Changed("network") || change.Has("power_state") ||
		change.Prior.String("status") == cloud.Running {
		return
	}
	// With no history to read, the power stays as it is found.
	if never, _ := c.NeverStarted(ctx, change.Prior.Int("id")); never {
		change.Set("status", cloud.Running)
	}
}

func planISO(ctx context.Context, c *cloud.Client, change *tfkit.Change) {
	reference := change.String("iso")
	if !change.Changed("iso") || reference == "" {
		return
	}
	switch iso, known := c.ISOs.Probe(ctx, reference); {
	case cloud.Is(iso, change.Prior.String("iso")):
		change.Keep("iso")
	case iso == nil && known:
		change.Fail("iso", "Unknown ISO", "The ISO %q was not found. `hcloud iso list` shows the choices.", reference)
	}
}

// planType returns the server's type, or nil if that is not known or of no concern.
func planType(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.ServerType, error) {
	if !change.Changed("server_type") {
		return nil, nil
	}
	var live *schema.Server
	if !change.Creating() {
		var err error
		if live, err = c.Servers.Recall(ctx, change.Prior.Int("id")); err != nil {
			return nil, err
		}
		if cloud.Is(&live.ServerType, change.String("server_type")) {
			change.Keep("server_type")
			return nil, nil
		}
	}
	want := kit.Choose(ctx, change, "server_type", c.ServerTypes)
	if want == nil {
		return nil, nil
	}
	if live != nil && want.Architecture != live.ServerType.Architecture {
		change.Replace("server_type")
		change.Warn("server_type", "Another architecture needs a new server",
			"The API cannot change %s to %s, so the server is replaced and its disk is lost.",
			live.ServerType.Architecture, want.Architecture)
	}
	if change.Replacing() {
		return want, nil // The new server's plan follows.
	}
	if live != nil && want.Disk < live.PrimaryDiskSize {
		change.Fail("server_type", "A server's disk cannot shrink",
			"%s has %d GB of disk, and the server has %d GB. Choose a type with at least that, "+
				"or taint the server to get a new one.", want.Name, want.Disk, live.PrimaryDiskSize)
	}
	checkOffer(ctx, c, change, want)
	return want, nil
}

func checkOffer(ctx context.Context, c *cloud.Client, change *tfkit.Change, serverType *schema.ServerType) {
	place := change.String("location")
	var offered []string
	var retired time.Time
	for _, offer := range serverType.Locations {
		if offer.Deprecation != nil && offer.Deprecation.UnavailableAfter.Before(c.Now()) && !offer.Available {
			last := offer.Deprecation.UnavailableAfter.Add(time.Second) // It is often a day's last second.
			if (place == "" || cloud.Is(&offer, place)) && last.After(retired) {
				retired = last
			}
			continue
		}
		if offered = append(offered, offer.Name); cloud.Is(&offer, place) {
			kit.WarnIfDeprecated(change, "server_type", serverType.Name+" in "+offer.Name, offer.Deprecation)
			if !offer.Available {
				change.Warn("server_type", "The server type is out of stock",
					"Hetzner lists no free %s in %s just now, so the apply may fail.", serverType.Name, offer.Name)
			}
			return
		}
	}
	switch {
	case len(offered) == 0 && !retired.IsZero():
		change.Fail("server_type", "Retired server type", "The server type %q is retired since %s.%s", serverType.Name,
			retired.Format(time.DateOnly), kit.Suggest(serverType.Name, kit.OnOffer(c.ServerTypes.Hint(ctx, nil))))
	case place != "" && len(serverType.Locations) > 0:
		since := ""
		if !retired.IsZero() {
			since = " since " + retired.Format(time.DateOnly)
		}
		change.Fail("server_type", "The server type is not offered there",
			"The server type %q is unavailable in %s%s. It can be ordered in: %s.",
			serverType.Name, place, since, cmp.Or(strings.Join(offered, ", "), "no location"))
	}
}

func planImage(ctx context.Context, c *cloud.Client, change *tfkit.Change, serverType *schema.ServerType) error {
	reference := change.String("image")
	if change.Creating() {
		if !change.Config.Has("image") {
			change.Fail("image", "A new server needs an image",
				"Set image to a name, such as ubuntu-24.04, or to an id.")
		}
		checkImage(ctx, c, change, serverType)
		return nil
	}
	if !change.Changed("image") {
		return nil
	}
	live, err := c.Servers.Recall(ctx, change.Prior.Int("id"))
	switch {
	case err != nil:
		return err
	case cloud.Is(live.Image, reference):
		change.Keep("image")
		return nil
	case !change.Bool("rebuild_on_image_change"):
		return nil
	}
	change.InPlace("image")
	change.InPlace("user_data")
	if change.Replacing() {
		return nil
	}
	if change.Changed("user_data") && !change.Config.Has("user_data") {
		change.Replace("user_data") // A rebuild cannot take user data away.
		return nil
	}
	if change.Prior.Bool("rebuild_protection") && change.Bool("rebuild_protection") {
		change.Fail("image", "The server is protected",
			"rebuild_protection is on, so the API will refuse the rebuild. Switch it off, or keep the image.")
	}
	change.Warn("image", "The server's disk will be erased",
		"Server %q is powered off and rebuilt from the new image. It keeps its id and addresses, "+
			"and loses all data on its disk.", live.Name)
	checkImage(ctx, c, change, cmp.Or(serverType, &live.ServerType))
	return nil
}

func checkImage(ctx context.Context, c *cloud.Client, change *tfkit.Change, serverType *schema.ServerType) {
	reference := change.String("image")
	if reference == "" || serverType == nil {
		return
	}
	image, known := c.ProbeImage(ctx, reference, serverType.Architecture)
	switch {
	case !known:
		return
	case image == nil:
		all := c.Images.Hint(ctx, url.Values{"type": {"system"}, "architecture": {serverType.Architecture}})
		kit.FailUnknown(change, "image", serverType.Architecture+" image", reference, kit.NamesOf(all))
		return
	case image.Architecture != serverType.Architecture:
		change.Fail("image", "The image does not fit the server type", "The image is for %s, and %s is %s.",
			image.Architecture, serverType.Name, serverType.Architecture)
	case int(image.DiskSize) > serverType.Disk:
		change.Fail("image", "The image does not fit the server type",
			"The image needs %v GB of disk, and %s has %d GB.", image.DiskSize, serverType.Name, serverType.Disk)
	}
	kit.WarnIfDeprecated(change, "image", "The image "+reference, image.Deprecation)
}

// planKeys keeps a server whose keys are only spelled differently.
func planKeys(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Creating() || !change.Changed("ssh_keys") {
		return nil
	}
	same := change.Known("ssh_keys")
	var ids [2][]int64
	for i, o := range []tfkit.Object{change.Prior, change.Object} {
		for _, reference := range o.Strings("ssh_keys") {
			id, err := c.KeyID(ctx, reference)
			if err != nil && !converge.Gone(err) {
				return err
			}
			ids[i], same = append(ids[i], id), same && err == nil
		}
	}
	if same && lists.SameMembers(ids[0], ids[1]) {
		change.Keep("ssh_keys")
		return nil
	}
	change.Warn("ssh_keys", "Other SSH keys need a new server",
		"The API hands keys only to a new server, so this one is replaced and its disk is lost. To keep it, "+
			"add lifecycle { ignore_changes = [ssh_keys] } and install the key on the server itself.")
	return nil
}

// planForeignFirewalls forgets the firewalls that another provider's state lists
// although the configuration did not put them there.
func planForeignFirewalls(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if _, known := change.Linked("firewall_ids"); known || change.Creating() || !change.Known("firewall_ids") {
		return nil
	}
	own := ownFirewalls(change)
	for _, id := range lists.Without(own, change.Ints("firewall_ids")...) {
		firewall, err := c.Firewalls.Find(ctx, id)
		if err != nil && !converge.Gone(err) {
			return err
		}
		if err == nil && !slices.Contains(cloud.Targets(firewall), cloud.Target{Server: change.Prior.Int("id")}) {
			own = lists.Without(own, id)
		}
	}
	if lists.SameMembers(own, change.Ints("firewall_ids")) {
		change.Prior = change.Prior.With(tfkit.Object{"firewall_ids": change.Get("firewall_ids")})
	}
	return nil
}

// planDowntime warns of an update that stops the server. Stops holds the reasons found so far.
func planDowntime(change *tfkit.Change, stops []string) {
	if change.Changed("server_type") {
		if stops = append(stops, "server_type"); !change.Bool("keep_disk") {
			change.Recompute("primary_disk_size")
		}
	}
	if change.Changed("placement_group_id") && change.Has("placement_group_id") {
		stops = append(stops, "placement_group_id")
	}
	for _, name := range []string{"iso", "rescue"} {
		if change.Changed(name) {
			stops = append(stops, name)
		}
	}
	if change.Changed("backups") {
		if change.Recompute("backup_window"); !change.Has("backups") {
			change.Warn("backups", "The server's backups will be deleted",
				"Hetzner deletes all backups of a server when they are switched off.")
		}
	}
	name, running := change.Prior.String("name"), cloud.Power(change.Prior.String("status")) == cloud.Running
	if change.Unfinished() || change.Changed("power_state") && change.Has("power_state") {
		change.Recompute("status")
	}
	switch {
	case running && change.String("power_state") == cloud.Off:
		change.Warn("power_state", "The server will be powered off", "Server %q is shut down, and stays off.", name)
	case running && len(stops) > 0:
		change.Warn(stops[0], "The server will be powered off and restarted",
			"The change to %s needs a stopped server. Server %q is shut down gracefully and started again, "+
				"so expect downtime.", strings.Join(stops, " and "), name)
	}
}
