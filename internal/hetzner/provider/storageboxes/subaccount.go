package storageboxes

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// SubaccountResource declares hcloud_storage_box_subaccount.
func SubaccountResource() kit.Resource {
	return kit.Resource{
		Name:     "storage_box_subaccount",
		Doc:      "A login to one folder of a Storage Box.",
		Schema:   subaccountSchema,
		Read:     subaccounts.readPart,
		Create:   saveSubaccount,
		Update:   saveSubaccount,
		Delete:   subaccounts.deletePart,
		Import:   importBoxPart,
		ImportID: tfkit.IDForm("$storage_box_id/$id"),
		List:     subaccounts.listParts,
		Orphans:  subaccounts.partOrphans,
		Export:   exportSubaccount,
	}
}

var subaccountSchema = tfkit.Schema{
	"id":             kit.NumberID,
	"storage_box_id": kit.Parent("The Storage Box's id.", "hcloud_storage_box"),
	"labels":         kit.Labels,
	"password":       password,
	"name":           tfkit.String("A name. Default: the login name.").OptionalComputed().Check(tfkit.Length(1, 50)),
	"description":    kit.Description.Default("").Check(tfkit.Length(0, 1000)),
	"home_directory": tfkit.String("Its folder in the box.").Required().
		Check(tfkit.Matching(`^[a-zA-Z0-9 ._-][a-zA-Z0-9 ./_-]*$`,
			"must be a path of letters, digits, spaces and ._-/ that does not start with a slash")),
	"access_settings": accessSettings("readonly", "Whether it can only read."),
	"username":        tfkit.String("The login name."), "server": tfkit.String("The host name."),
}

var subaccounts = boxPart[schema.StorageBoxSubaccount]{
	typeName: "storage_box_subaccount", in: (*cloud.Client).Subaccounts,
	Kind: kit.Kind[schema.StorageBoxSubaccount]{Attributes: subaccountAttributes},
	resembles: func(live *schema.StorageBoxSubaccount, planned tfkit.Object) bool {
		return live.HomeDirectory == planned.String("home_directory")
	},
}

func subaccountAttributes(account *schema.StorageBoxSubaccount) tfkit.Object {
	on := account.AccessSettings
	return tfkit.Object{
		"storage_box_id": account.StorageBox,
		"home_directory": account.HomeDirectory,
		"description":    account.Description,
		"username":       account.Username, "server": account.Server,
		"access_settings": tfkit.Object{
			"reachable_externally": on.ReachableExternally,
			"samba_enabled":        on.SambaEnabled,
			"ssh_enabled":          on.SSHEnabled,
			"webdav_enabled":       on.WebDAVEnabled, "readonly": on.Readonly,
		},
	}
}

func saveSubaccount(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return subaccounts.Shown(c.SaveSubaccount(ctx, change.Int("storage_box_id"), cloud.Subaccount{
		Named:       kit.Named(change.Object),
		Home:        change.String("home_directory"),
		Description: change.String("description"),
		Access:      access(change.Object),
		Password:    change.String("password"), NewPassword: !change.Creating() && change.Changed("password"),
	}))
}

func exportSubaccount(_ context.Context, _ *cloud.Client, draft *tfkit.Draft) error {
	if draft.Name == draft.String("username") {
		draft.Name = draft.String("home_directory")
		draft.Omit("name")
	}
	return nil
}
