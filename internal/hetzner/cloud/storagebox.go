package cloud

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"
)

// Access is the switches of a Storage Box or a subaccount, by the API's names.
type Access map[string]bool

func accessStep[T any](want Access) step[T] {
	settings := fields{}
	for name, on := range want {
		settings[name] = on
	}
	return setting[T]("update_access_settings", settings, fields{"access_settings": settings})
}

// passwordStep sets a password, which cannot be read back.
func passwordStep[T any](name, password string, changed bool) step[T] {
	return when(changed, repeatable[T]{name: name, body: fields{"password": password}})
}

// StorageBox is a Storage Box as wanted.
type StorageBox struct {
	Named
	Type, Location, Password string
	NewPassword, Protected   bool
	SSHKeys                  []string
	Access                   Access
	Plan                     *schema.StorageBoxSnapshotPlan
}

// SaveStorageBox creates or updates a Storage Box.
func (c *Client) SaveStorageBox(ctx context.Context, want StorageBox) (*schema.StorageBox, error) {
	typed := func(live *schema.StorageBox) bool { return Is(&live.StorageBoxType, want.Type) }
	plan := setting[schema.StorageBox]("disable_snapshot_plan", nil, fields{"snapshot_plan": nil})
	if want.Plan != nil {
		plan = setting[schema.StorageBox]("enable_snapshot_plan", nil, fields{"snapshot_plan": want.Plan})
		plan.body = want.Plan
	}
	return c.StorageBoxes.save(ctx, want.ID, creation[schema.StorageBox]{
		name: want.Name, labels: want.Labels, settle: c.StorageBoxes.settle,
		body: fields{
			"storage_box_type": want.Type,
			"location":         want.Location,
			"password":         want.Password,
			"ssh_keys":         want.SSHKeys,
			"access_settings":  want.Access,
		},
		equal: func(live *schema.StorageBox) bool { return typed(live) && Is(&live.Location, want.Location) },
	},
		c.StorageBoxes.waitTo("become active", func(live *schema.StorageBox) bool {
			return live.Status == "active" || live.Status == "locked"
		}),
		put[schema.StorageBox](want.fields()),
		action[schema.StorageBox]{name: "change_type", body: fields{"storage_box_type": want.Type}, done: typed},
		passwordStep[schema.StorageBox]("reset_password", want.Password, want.NewPassword),
		accessStep[schema.StorageBox](want.Access), plan, protect[schema.StorageBox](want.Protected),
	)
}

func inBox[T any](c *Client, box int64, noun, key string) *Collection[T] {
	return within(c, noun, key, c.StorageBoxes.at(box)+"/"+key+"s", func(k *Collection[T]) {
		k.unpaged = true
		k.owner = func(ctx context.Context) error { return c.StorageBoxes.settle(ctx, box) }
	})
}

// Subaccounts returns the subaccounts of a Storage Box.
func (c *Client) Subaccounts(box int64) *Collection[schema.StorageBoxSubaccount] {
	return inBox[schema.StorageBoxSubaccount](c, box, "subaccount", "subaccount")
}

// BoxSnapshots returns the snapshots of a Storage Box.
func (c *Client) BoxSnapshots(box int64) *Collection[schema.StorageBoxSnapshot] {
	return inBox[schema.StorageBoxSnapshot](c, box, "Storage Box snapshot", "snapshot")
}

// saveInBox takes the box's lock, since a box does one thing at a time.
func saveInBox[T any](
	ctx context.Context, k *Collection[T], box int64, want Named, body fields, steps ...step[T],
) (live *T, err error) {
	err = k.client.StorageBoxes.hold(ctx, box, func(ctx context.Context) error {
		live, err = k.save(ctx, want.ID, creation[T]{labels: want.Labels, body: body, partial: true, settle: k.settle},
			steps...)
		return err
	})
	return live, err
}

// Subaccount is a subaccount as wanted. Its name may be empty.
type Subaccount struct {
	Named
	Home, Password, Description string
	NewPassword                 bool
	Access                      Access
}

// SaveSubaccount creates or updates a subaccount.
func (c *Client) SaveSubaccount(ctx context.Context, box int64, want Subaccount) (*schema.StorageBoxSubaccount, error) {
	home, plain := fields{"home_directory": want.Home}, want.fields()
	plain["description"] = want.Description
	body := fields{"home_directory": want.Home, "password": want.Password, "access_settings": want.Access}.
		with("name", want.Name).with("description", want.Description)
	return saveInBox(ctx, c.Subaccounts(box), box, want.Named, body,
		put[schema.StorageBoxSubaccount](plain),
		setting[schema.StorageBoxSubaccount]("change_home_directory", home, home),
		passwordStep[schema.StorageBoxSubaccount]("reset_subaccount_password", want.Password, want.NewPassword),
		accessStep[schema.StorageBoxSubaccount](want.Access))
}

// SaveBoxSnapshot takes a snapshot of a Storage Box, or updates one.
func (c *Client) SaveBoxSnapshot(
	ctx context.Context, box int64, want Named, description string,
) (*schema.StorageBoxSnapshot, error) {
	return saveInBox(ctx, c.BoxSnapshots(box), box, want, fields{}.with("description", description),
		put[schema.StorageBoxSnapshot](fields{"labels": want.Labels, "description": description}))
}
