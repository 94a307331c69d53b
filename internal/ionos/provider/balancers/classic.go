package balancers

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// ClassicResource declares ionoscloud_loadbalancer.
func ClassicResource() kit.Resource {
	return kit.Resource{
		Name:       "loadbalancer",
		Doc:        "A classic load balancer, which shares its address among NICs.",
		Schema:     classicBalancers.Schema(),
		Read:       classicBalancers.Read,
		Create:     classicBalancers.Create,
		Update:     classicBalancers.Update,
		Delete:     classicBalancers.Delete,
		Plan:       classicBalancers.Plan,
		PlanRemove: classicBalancers.PlanRemove,
		Import:     classicBalancers.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$id"),
		List:       classicBalancers.ListAll,
		Orphans:    classicBalancers.Orphans,
		Export:     exportClassic,
	}
}

var classicBalancers = kit.Kind{
	Name:   "loadbalancer",
	Path:   kit.DatacenterPath + "/loadbalancers",
	Fields: classicFields(),
	Depth:  1,
	Parts:  []kit.Part{{Read: readBalancedNICs, Write: writeBalancedNICs}},
}

func classicFields() kit.Fields {
	return kit.Fields{
		"name": kit.NameField,
		"ip":   kit.Address("Its address.").CloudChosen().OrNull(),
		"dhcp": toggle("Whether it gets its address by DHCP.").Usually(true),
		"nic_ids": kit.Aside(tfkit.List("The NICs to balance between.", kit.AnyText.Check(kit.IsID("nic_ids"))).
			Required().Unordered().RefersTo("ionoscloud_nic")),
	}
}

func readBalancedNICs(_ context.Context, _ kit.Place, live cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	return tfkit.Object{"nic_ids": live.ChildIDs("balancednics")}, nil
}

func writeBalancedNICs(ctx context.Context, here kit.Place, live cloud.Entity, change *tfkit.Change) (bool, error) {
	set := func(id string, linked bool) error { return here.SetLink(ctx, here.Ref, "balancednics", id, linked) }
	return kit.Relink(live.ChildIDs("balancednics"), change.Prior.Strings("nic_ids"), change.Strings("nic_ids"), set)
}

// exportClassic leaves a public address that is not reserved to the cloud.
func exportClassic(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	c, err := account.Of(draft.Object)
	if address, _ := tfkit.ParseRange(draft.String("ip")); err != nil || address.Addr().IsPrivate() {
		return err
	}
	reserved, err := c.IsReserved(ctx, draft.String("ip"))
	if !reserved {
		draft.Omit("ip")
	}
	return err
}
