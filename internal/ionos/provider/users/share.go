package users

import (
	"context"
	"errors"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// ShareResource declares ionoscloud_share.
func ShareResource() kit.Resource {
	return kit.Resource{
		Name:       "share",
		Doc:        "Gives a group access to a data center, an IP block or the like.",
		Schema:     shares.Schema(),
		Read:       shares.Read,
		Create:     shares.CreateWith(postToSharedID),
		Update:     shares.Update,
		Delete:     shares.Delete,
		Plan:       shares.Plan,
		PlanRemove: shares.PlanRemove,
		Import:     shares.ImportOne,
		ImportID:   tfkit.IDForm("$group_id/$resource_id"),
		List:       listShares,
		Orphans:    shares.Orphans,
	}
}

var shares = kit.Kind{
	Name:   "share",
	Path:   "/um/groups/$group_id/shares",
	Fields: shareFields(),
	Global: true,
	Parts:  []kit.Part{{Read: readSharedID}},
	Key:    "resource_id",
}

func shareFields() kit.Fields {
	return kit.Fields{
		"resource_id":     kit.Aside(sharedID).As(kit.EntityID),
		"edit_privilege":  kit.Flag("Whether members may change it."),
		"share_privilege": kit.Flag("Whether members may share it on."),
	}
}

var sharedID = tfkit.String("The id of what is shared.").Required().Replaces().Check(kit.IsID("resource_id")).RefersTo(
	"ionoscloud_datacenter", "ionoscloud_ipblock", "ionoscloud_snapshot",
	"ionoscloud_private_crossconnect", "ionoscloud_backup_unit", "ionoscloud_k8s_cluster",
)

func readSharedID(_ context.Context, _ kit.Place, live cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	return tfkit.Object{"resource_id": live.ID}, nil
}

func postToSharedID(_ context.Context, _ kit.Place, change *tfkit.Change, how *cloud.Creation) error {
	how.Via = cloud.Join(how.In.Path, change.String("resource_id"))
	return nil
}

func listShares(ctx context.Context, account *access.Account) ([]tfkit.Object, error) {
	all, err := shares.ListAll(ctx, account)
	return lists.Each(all, func(share tfkit.Object) tfkit.Object {
		return share.With(tfkit.Object{"resource_id": share["id"]})
	}), err
}

// ShareSource declares the data source ionoscloud_share.
func ShareSource() kit.DataSource {
	s := kit.Search{By: []string{"resource_id"}, Noun: "share", Combines: true}
	s.Schema = tfkit.Schema{"resource_id": sharedID, "id": kit.IDAttr}
	return shares.DataSource(s)
}

// ShareableSource declares the data source ionoscloud_resource.
func ShareableSource() kit.DataSource {
	return kit.DataSource{
		Name: "resource",
		Doc:  "Finds something that can be shared with a group. Of several that match, it is the oldest.",
		Schema: kit.SourceSchema("", true).With(tfkit.Schema{
			"resource_type": tfkit.String("Its type, such as `datacenter`.").OptionalComputed(),
			"resource_id":   tfkit.String("Its id.").OptionalComputed(),
		}),
		Read: findShareable,
	}
}

func findShareable(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	c, err := account.Of(config)
	if err != nil {
		return nil, err
	}
	collection := cloud.Ref{Path: "/um/resources"}
	if config.Has("resource_type") {
		collection.Path = cloud.Join(collection.Path, config.String("resource_type"))
	}
	all, err := c.List(ctx, collection, nil)
	if err != nil {
		return nil, err
	}
	found := lists.Where(all, func(e cloud.Entity) bool {
		return !config.Has("resource_id") || e.ID == config.String("resource_id")
	})
	if len(found) == 0 {
		return nil, errors.New("nothing that can be shared matches: check resource_type and resource_id")
	}
	return tfkit.Object{"id": found[0].ID, "resource_id": found[0].ID, "resource_type": found[0].Type}, nil
}
