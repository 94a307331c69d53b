package servers

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// importServer offers the blocks the likeliest children. The first plan drops
// those for which the configuration has no block.
func (f flavour) importServer(ctx context.Context, account *access.Account, id string) (tfkit.Object, error) {
	o, err := kit.ServersPath.Parse(id, "id", "[nic_id]", "[rule_id]")
	if err != nil {
		return nil, err
	}
	here, err := f.kind().Locate(account, o)
	if err != nil {
		return nil, err
	}
	live, err := here.Find(ctx, here.Ref)
	if err != nil {
		return nil, err
	}
	named := cloud.Props(o) // These parts of the id are no attributes of a server.
	return o.With(likeliestOwn(live, named.String("nic_id"), named.String("rule_id")).attributes()), nil
}

// likeliestOwn guesses which children the blocks stand for. An import id may name the NIC and its first rule.
func likeliestOwn(live cloud.Entity, nicID, ruleID string) owned {
	own := owned{nic: cmp.Or(nicID, cmp.Or(live.ChildIDs("nics")...))}
	inline := lists.Where(live.Children("volumes"), live.BornWith)
	if len(inline) > 0 {
		own.volumes = []string{inline[0].ID}
	} else if boot := live.Properties.Nested("bootVolume").String("id"); boot != "" {
		own.volumes = []string{boot}
	}
	nic, _ := live.Child("nics", own.nic)
	own.rules = nic.ChildIDs("firewallrules")
	if first := slices.Index(own.rules, ruleID); first > 0 {
		own.rules[0], own.rules[first] = own.rules[first], own.rules[0]
	}
	return own
}

func (f flavour) importID() tfkit.ImportID {
	if cloud.HasTemplate(f.serverType) {
		return tfkit.IDForm("$datacenter_id/$id")
	}
	return tfkit.IDForm("$datacenter_id/$id/$primary_nic/$firewallrule_id")
}

// listAll returns the servers of the flavour's type, so that each server is in one list only.
// Each comes with the ids of the children that its blocks are likely to stand for.
func (f flavour) listAll(ctx context.Context, account *access.Account) (all []tfkit.Object, err error) {
	err = kit.ServersPath.Walk(ctx, account, kit.ServerDepth, func(parents tfkit.Object, live cloud.Entity) {
		if !strings.EqualFold(live.Properties.String("type"), cmp.Or(f.serverType, "ENTERPRISE")) {
			return
		}
		nic := lists.First(live.Children("nics"), live.BornWith)
		own := likeliestOwn(live, nic.ID, "")
		if nic.ID == "" { // Its NICs were added later, so they are resources of their own.
			own.nic, own.rules = "", nil
		}
		all = append(all, parents.With(f.server.Entity(live)).With(own.attributes()))
	})
	return all, err
}
