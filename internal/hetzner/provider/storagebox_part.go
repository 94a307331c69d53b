package provider

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// boxPart is a kind of object that lives in a Storage Box.
type boxPart[T any] struct {
	kind[T]
	name string
	in   func(c *cloud.Client, box int64) *cloud.Collection[T]
	// resembles reports whether an object may be what a planned create made.
	resembles func(live *T, planned object) bool
}

func (p boxPart[T]) collection(c *cloud.Client, o object) *cloud.Collection[T] {
	return p.in(c, o.Int("storage_box_id"))
}

func (p boxPart[T]) resource(doc string, s tfkit.Schema, save func(context.Context, *cloud.Client, *tfkit.Change) (*T, error)) resource {
	r := p.kind.resource(resource{
		Name: p.name, Doc: doc, Schema: s,
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			return p.shown(p.collection(c, state.Object).Find(ctx, state.Int("id")))
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return p.collection(c, state.Object).Delete(ctx, state.Int("id"))
		},
		Orphans: func(ctx context.Context, c *cloud.Client, planned object) ([]string, error) {
			if !planned.Known("storage_box_id") {
				return nil, nil
			}
			return lookalikes(ctx, p.collection(c, planned), nil, planned, planned.String("storage_box_id")+"/", func(live *T) bool { return p.resembles(live, planned) })
		},
	}, save)
	r.Import = func(_ context.Context, _ *cloud.Client, id string) (object, error) {
		box, part, err := splitIDs(id, "/", "STORAGE_BOX_ID/ID")
		return object{"storage_box_id": box, "id": part}, err
	}
	return r
}

func (p boxPart[T]) sources(listed string, item tfkit.Schema, keys ...string) []dataSource {
	box := tfkit.Schema{"storage_box_id": tfkit.Int("The Storage Box's id.").Required()}
	return lookups[T]{kind: p.kind, name: p.name, plural: p.name + "s", listed: listed, item: item, keys: keys, one: box, many: box, within: p.collection}.sources()
}

var subaccounts = boxPart[schema.StorageBoxSubaccount]{
	name: "storage_box_subaccount", in: (*cloud.Client).Subaccounts,
	kind: kind[schema.StorageBoxSubaccount]{more: func(account *schema.StorageBoxSubaccount) object {
		on := account.AccessSettings
		return object{
			"storage_box_id": account.StorageBox, "home_directory": account.HomeDirectory, "description": account.Description,
			"username": account.Username, "server": account.Server,
			"access_settings": object{
				"reachable_externally": on.ReachableExternally, "samba_enabled": on.SambaEnabled, "ssh_enabled": on.SSHEnabled,
				"webdav_enabled": on.WebDAVEnabled, "readonly": on.Readonly,
			},
		}
	}},
	resembles: func(live *schema.StorageBoxSubaccount, planned object) bool {
		return live.HomeDirectory == planned.String("home_directory")
	},
}

var subaccountSchema = tfkit.Schema{
	"id": numberID, "storage_box_id": parent("The Storage Box's id."), "labels": labels, "password": password,
	"name":        tfkit.String("A name. Default: the login name.").OptionalComputed().Check(tfkit.Length(1, 50)),
	"description": description.Default("").Check(tfkit.Length(0, 1000)),
	"home_directory": tfkit.String("Its folder in the box.").Required().
		Check(tfkit.Matching(`^[a-zA-Z0-9 ._-][a-zA-Z0-9 ./_-]*$`, "must be a path of letters, digits, spaces and ._-/ that does not start with a slash")),
	"access_settings": accessSettings("readonly", "Whether it can only read."),
	"username":        tfkit.String("The login name."), "server": tfkit.String("The host name."),
}

func subaccountResource() resource {
	return subaccounts.resource("A login to one folder of a Storage Box.", subaccountSchema,
		func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.StorageBoxSubaccount, error) {
			return c.SaveSubaccount(ctx, change.Int("storage_box_id"), cloud.Subaccount{
				Named: named(change.Object), Home: change.String("home_directory"), Description: change.String("description"), Access: access(change.Object),
				Password: change.String("password"), NewPassword: !change.Creating() && change.Changed("password"),
			})
		})
}

var boxSnapshots = boxPart[schema.StorageBoxSnapshot]{
	name: "storage_box_snapshot", in: (*cloud.Client).BoxSnapshots,
	kind: kind[schema.StorageBoxSnapshot]{more: func(snapshot *schema.StorageBoxSnapshot) object {
		return object{
			"storage_box_id": snapshot.StorageBox, "description": snapshot.Description, "is_automatic": snapshot.IsAutomatic,
			"stats": object{"size": snapshot.Stats.Size, "size_filesystem": snapshot.Stats.SizeFilesystem},
		}
	}},
	resembles: func(live *schema.StorageBoxSnapshot, planned object) bool {
		return !live.IsAutomatic && live.Description == planned.String("description")
	},
}

var boxSnapshotSchema = tfkit.Schema{
	"id": numberID, "storage_box_id": parent("The Storage Box's id."), "labels": labels, "description": description.Default("").Check(tfkit.Length(0, 1000)),
	"name": tfkit.String("The time at which it was taken."), "is_automatic": tfkit.Bool("Whether the snapshot plan took it."),
}

func boxSnapshotResource() resource {
	return boxSnapshots.resource("A snapshot of a Storage Box.", boxSnapshotSchema,
		func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.StorageBoxSnapshot, error) {
			return c.SaveBoxSnapshot(ctx, change.Int("storage_box_id"), named(change.Object), change.String("description"))
		})
}
