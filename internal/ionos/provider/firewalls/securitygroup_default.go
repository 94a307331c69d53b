package firewalls

import (
	"context"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// DefaultGroupResource declares ionoscloud_datacenter_nsg_selection.
func DefaultGroupResource() kit.Resource {
	return kit.Resource{
		Name:   "datacenter_nsg_selection",
		Doc:    "Makes a security group the one that a data center's new servers join.",
		Schema: defaultGroupSchema,
		Read:   readDefaultGroup,
		Create: chooseDefaultGroup,
		Update: chooseDefaultGroup,
		Delete: clearDefaultGroup,
		Link:   &tfkit.Link{Key: kit.DatacenterPath.Of},
	}
}

var defaultGroupSchema = kit.DatacenterPath.Schema().With(tfkit.Schema{
	"id":       kit.IDAttr,
	"location": kit.LocationAttr,
	"nsg_id": tfkit.String("The group.").Required().Check(tfkit.OrEmpty(kit.IsID("nsg_id"))).
		RefersTo("ionoscloud_nsg"),
})

const defaultGroupProperty = "defaultSecurityGroupId"

func readDefaultGroup(ctx context.Context, account *access.Account, state *tfkit.State) (tfkit.Object, error) {
	c, err := account.Of(state.Object)
	if err != nil {
		return nil, err
	}
	dc, err := c.Find(ctx, kit.DatacenterPath.Ref(state.Object))
	return tfkit.Object{"nsg_id": dc.Properties.String(defaultGroupProperty)}, err
}

func chooseDefaultGroup(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	c, err := account.Of(change.Object)
	if err != nil {
		return nil, err
	}
	_, err = c.Update(ctx, kit.DatacenterPath.Ref(change.Object), cloud.Props{
		defaultGroupProperty: change.String("nsg_id"),
	})
	if !converge.MayExist(ctx, err) {
		return nil, err
	}
	return tfkit.Object{"id": uuid.NewString()}, err
}

func clearDefaultGroup(ctx context.Context, account *access.Account, state *tfkit.State) error {
	c, err := account.Of(state.Object)
	if err != nil {
		return err
	}
	dc, err := c.Live(ctx, kit.DatacenterPath.Ref(state.Object))
	if err == nil && state.Has("nsg_id") && dc.Properties.String(defaultGroupProperty) == state.String("nsg_id") {
		_, err = c.Update(ctx, kit.DatacenterPath.Ref(state.Object), cloud.Props{defaultGroupProperty: ""})
	}
	return err
}
