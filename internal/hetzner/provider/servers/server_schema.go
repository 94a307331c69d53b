package servers

import (
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/hetzner/provider/networks"
	"github.com/settle/settle/internal/tfkit"
)

var serverSchema = tfkit.Schema{
	"id":                kit.TextID,
	"labels":            kit.Labels,
	"location":          kit.Location,
	"datacenter":        kit.Datacenter,
	"delete_protection": kit.Protection,
	"name": tfkit.String("A host name that is unique in the project.").
		Required().Check(tfkit.Length(1, 253), tfkit.Matching(
		`^[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?)*$`,
		"must be a valid hostname: letters, digits, dashes and dots, with a letter or digit at each end")),
	"server_type": tfkit.String("The type's name. A change stops the server for a while; " +
		"another architecture replaces it.").Required().Same(strings.EqualFold).Check(tfkit.NotBlank),
	"image": tfkit.String("The name or id of the image to install.").
		OptionalComputed().Replaces().Unreadable().RefersTo("hcloud_snapshot"),
	"ssh_keys": tfkit.List("Names or ids of the keys that root gets at creation. "+
		"Their order and spelling do not count.", tfkit.String("").Check(tfkit.NotBlank)).
		Optional().Replaces().Unreadable().Unordered().RefersTo("hcloud_ssh_key"),
	"user_data": tfkit.String("Cloud-init data, of at most 32 KiB. The state holds its digest.").
		Optional().Replaces().Unreadable().
		Stored(userDataDigest).Same(sameUserData).Check(tfkit.Text(func(data string) error {
		if len(data) > 32<<10 {
			return fmt.Errorf("must have at most 32768 bytes, not %d", len(data))
		}
		return nil
	})),
	"keep_disk": tfkit.Bool("Keep the disk's size when the type changes, so that a later change can go back.").
		Default(false).Local().Unreadable(),
	"iso": tfkit.String("The name or id of an ISO to boot from. A change restarts the server.").
		Optional().Unreadable(),
	"rescue": tfkit.String("`linux64` boots the rescue system once. A change restarts the server.").
		Default("").Unreadable().Check(tfkit.OrEmpty(tfkit.OneOf("linux64"))),
	"backups": tfkit.Bool("Whether Hetzner makes daily backups. Switching this off deletes them.").
		Default(false),
	"placement_group_id": tfkit.Int("The id of its placement group, or 0. Joining one stops the server for a while.").
		Default(0).RefersTo("hcloud_placement_group"),
	"rebuild_protection": tfkit.Bool("Whether the API refuses a rebuild. It must equal `delete_protection`.").
		Default(false),
	"firewall_ids": tfkit.Set("The ids of firewalls to apply. Those that selectors and other resources add "+
		"are left alone.", tfkit.Int("")).Shared().Items(0, 5).RefersTo("hcloud_firewall"),
	"network": tfkit.SetBlock("A place in a network. Networks with no block are left alone.",
		networks.ServerPlaceSchema).Unreadable().Items(0, 3).
		Key(func(place tfkit.Object) string {
			if network := networks.Attachment(place).Network; network != 0 {
				return kit.Text(network)
			}
			return ""
		}),
	"public_net": tfkit.SetBlock("The public addresses. With no block, the server gets one of each version. "+
		"A change stops the server for a while.", tfkit.Schema{
		"ipv4_enabled": tfkit.Bool("Whether it has an IPv4 address.").Default(true),
		"ipv6_enabled": tfkit.Bool("Whether it has an IPv6 range.").Default(true),
		"ipv4": tfkit.Int("The id of a primary IP to use, or 0 for one that comes and goes with the server.").
			Default(0).RefersTo("hcloud_primary_ip"),
		"ipv6": tfkit.Int("The same for IPv6.").Default(0).RefersTo("hcloud_primary_ip"),
	}).Unreadable().Items(0, 1).Key(func(tfkit.Object) string { return "public" }),

	"ignore_remote_firewall_ids": setting("Do not show it as a change when a firewall of `firewall_ids` is taken " +
		"off by other means."),
	"allow_deprecated_images": setting("Has no effect.").
		Deprecated("A deprecated image gets a warning, with or without this."),
	"shutdown_before_deletion": setting("Shut the server down gracefully before deleting it."),
	"rebuild_on_image_change": tfkit.Bool("Settle only. Reinstall the server in place when `image` changes, " +
		"and keep its id and addresses. The disk is erased.").Optional().Local().Unreadable(),
	"shutdown_timeout": tfkit.String("Settle only. How long a graceful shutdown may take before the power is cut. " +
		"Default: `1m`.").
		Optional().Local().Unreadable().Check(tfkit.IsDuration),
	"power_state": tfkit.String("Settle only. `running` or `off`. Unset, the power is left as it is found.").
		Optional().Check(tfkit.OneOf(cloud.Running, cloud.Off)),

	"status":            tfkit.String("Such as `running` or `off`."),
	"ipv4_address":      tfkit.String("The public IPv4 address.").Assigned(),
	"ipv6_address":      tfkit.String("The first address of the IPv6 range.").Assigned(),
	"ipv6_network":      tfkit.String("The public IPv6 range.").Assigned(),
	"primary_disk_size": tfkit.Int("The disk's size in GB."),
	"backup_window": tfkit.String("The hours in which backups are made.").
		Deprecated("Hetzner chooses the window; use backups."),
}

func setting(doc string) tfkit.Attr { return tfkit.Bool(doc).Default(false).Local().Unreadable() }

// userDataDigest is what the official provider stores.
func userDataDigest(data string) string {
	sum := sha1.Sum([]byte(data))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// sameUserData allows for state that holds the text, or nothing for an empty one.
func sameUserData(stored, other string) bool {
	return userDataDigest(stored) == other || other == "" && stored == userDataDigest("")
}
