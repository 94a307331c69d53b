// Package storageboxes declares Storage Boxes with their subaccounts, snapshots and types.
package storageboxes

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares hcloud_storage_box.
func Resource() kit.Resource {
	return kit.Resource{
		Name:       "storage_box",
		Doc:        "Network storage.",
		Schema:     storageBoxSchema,
		Read:       storageBoxes.Read,
		Create:     saveStorageBox,
		Update:     saveStorageBox,
		Delete:     storageBoxes.Delete,
		Plan:       planStorageBox,
		Import:     storageBoxes.Import,
		ImportID:   tfkit.IDForm("$id"),
		List:       storageBoxes.List,
		Orphans:    storageBoxes.Orphans,
		Protection: "delete_protection",
	}
}

var storageBoxSchema = tfkit.Schema{
	"id":                kit.NumberID,
	"name":              kit.UniqueName,
	"labels":            kit.Labels,
	"delete_protection": kit.Protection,
	"location":          kit.Location.Required(),
	"password":          password,
	"storage_box_type":  tfkit.String("The type's name, such as `bx11`.").Required().Same(strings.EqualFold),
	"ssh_keys": tfkit.Set("Public keys, as text. The API takes them only at creation.",
		tfkit.String("").Same(kit.SameKey).Check(tfkit.Text(kit.ValidKey))).
		Default([]string{}).Replaces().Unreadable(),
	"access_settings": accessSettings("zfs_enabled", "Whether the ZFS snapshot folder shows."),
	"snapshot_plan": tfkit.Nested("When snapshots are taken, in UTC.", tfkit.Schema{
		"max_snapshots": tfkit.Int("How many are kept.").Required().Check(tfkit.Between(1, 1000)),
		"minute":        tfkit.Int("The minute.").Required().Check(tfkit.Between(0, 59)),
		"hour":          tfkit.Int("The hour.").Required().Check(tfkit.Between(0, 23)),
		"day_of_week": tfkit.Int("From 0 for Sunday to 6 for Saturday. Default: every day.").
			Optional().Exact().Check(tfkit.Between(0, 6)),
		"day_of_month": tfkit.Int("The day of the month. Default: every day.").Optional().Check(tfkit.Between(1, 31)),
	}).Optional(),
	"username": tfkit.String("The login name."),
	"server":   tfkit.String("The host name."),
	"system":   tfkit.String("The system that hosts it."),
}

var password = tfkit.String("The password.").
	Required().Sensitive().Unreadable().Check(tfkit.Length(12, 128), tfkit.Text(func(text string) error {
	special := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, class := range []func(rune) bool{unicode.IsUpper, unicode.IsLower, unicode.IsDigit, special} {
		if !strings.ContainsFunc(text, class) {
			return errors.New("must have an upper-case letter, a lower-case letter, a digit and a special character")
		}
	}
	return nil
}))

// accessSettings has the switches that boxes and subaccounts share, and one more.
func accessSettings(name, doc string) tfkit.Attr {
	switches, off := tfkit.Schema{}, tfkit.Object{}
	for name, doc := range map[string]string{
		"reachable_externally": "Whether it can be reached from outside Hetzner.",
		"samba_enabled":        "Whether SMB is on.",
		"ssh_enabled":          "Whether SSH is on.", "webdav_enabled": "Whether WebDAV is on.", name: doc,
	} {
		switches[name], off[name] = tfkit.Bool(doc).Default(false), false
	}
	return tfkit.Nested("The ways in. All are off by default.", switches).Default(off)
}

// apiSunday is 0 in a configuration.
const apiSunday = 7

var storageBoxes = kit.Kind[schema.StorageBox]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.StorageBox] { return c.StorageBoxes },
	Attributes: storageBoxAttributes,
}

func storageBoxAttributes(box *schema.StorageBox) tfkit.Object {
	on := box.AccessSettings
	shown := tfkit.Object{
		"storage_box_type": kit.NameOrID(&box.StorageBoxType), "location": kit.NameOrID(&box.Location),
		"delete_protection": box.Protection.Delete,
		"username":          box.Username, "server": box.Server, "system": box.System, "snapshot_plan": nil,
		"access_settings": tfkit.Object{
			"reachable_externally": on.ReachableExternally,
			"samba_enabled":        on.SambaEnabled,
			"ssh_enabled":          on.SSHEnabled,
			"webdav_enabled":       on.WebDAVEnabled, "zfs_enabled": on.ZFSEnabled,
		},
	}
	if plan := box.SnapshotPlan; plan != nil {
		var weekday any
		if plan.DayOfWeek != nil {
			weekday = *plan.DayOfWeek % apiSunday
		}
		shown["snapshot_plan"] = tfkit.Object{
			"max_snapshots": plan.MaxSnapshots,
			"minute":        plan.Minute,
			"hour":          plan.Hour,
			"day_of_week":   weekday,
			"day_of_month":  plan.DayOfMonth,
		}
	}
	return shown
}

func saveStorageBox(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	want := cloud.StorageBox{
		Named:       kit.Named(change.Object),
		Type:        strings.ToLower(change.String("storage_box_type")),
		Location:    strings.ToLower(change.String("location")),
		Password:    change.String("password"),
		NewPassword: !change.Creating() && change.Changed("password"),
		Protected:   change.Bool("delete_protection"),
		SSHKeys:     lists.Each(change.Strings("ssh_keys"), tfkit.Clean), Access: access(change.Object),
	}
	if plan := change.Object.Object("snapshot_plan"); plan != nil {
		want.Plan = &schema.StorageBoxSnapshotPlan{
			MaxSnapshots: int(plan.Int("max_snapshots")), Minute: int(plan.Int("minute")), Hour: int(plan.Int("hour")),
		}
		if !plan.Null("day_of_week") {
			want.Plan.DayOfWeek = new(cmp.Or(int(plan.Int("day_of_week")), apiSunday))
		}
		if plan.Has("day_of_month") {
			want.Plan.DayOfMonth = new(int(plan.Int("day_of_month")))
		}
	}
	return storageBoxes.Shown(c.SaveStorageBox(ctx, want))
}

func access(planned tfkit.Object) cloud.Access {
	switches := cloud.Access{}
	for name := range planned.Object("access_settings") {
		switches[name] = planned.Object("access_settings").Bool(name)
	}
	return switches
}

func planStorageBox(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	kit.PlanLocation(ctx, c, change, "location")
	kit.ChooseAnew(ctx, change, "storage_box_type", c.StorageBoxTypes)
	if change.Replacing() {
		change.Warn("", "The Storage Box will be replaced",
			"All its data is lost. For other SSH keys, "+
				"add lifecycle { ignore_changes = [ssh_keys] } and install them on the box itself.")
	}
	if change.Changed("storage_box_type", "snapshot_plan") {
		want := kit.Choose(ctx, change, "storage_box_type", c.StorageBoxTypes)
		if limit := cloud.Value(want).AutomaticSnapshotLimit; limit != nil &&
			change.Object.Object("snapshot_plan").Int("max_snapshots") > int64(*limit) {
			change.Fail("snapshot_plan", "Too many snapshots", "A %s keeps at most %d automatic snapshots.", want.Name,
				*limit)
		}
	}
	return nil
}
