package servers

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/firewalls"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/volumes"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// serverChange is a create or an update in progress.
type serverChange struct {
	flavour
	kit.Place
	change *tfkit.Change
	own    owned
}

func (f flavour) create(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	here, err := f.kind().Locate(account, change.Object)
	if err != nil {
		return nil, err
	}
	s := &serverChange{flavour: f, Place: here, change: change}
	how := cloud.Creation{In: cloud.Ref{Path: kit.ServersPath.Of(change.Object), Depth: kit.ServerDepth}}
	how.Properties, how.Children = f.server.Encode(change.Object, kit.InCreate), map[string][]cloud.Draft{}
	how.Properties["type"] = f.typeOf(change)
	if change.Has("volume") {
		volume, err := s.volumeDraft(ctx)
		if err != nil {
			return nil, err
		}
		how.Children["volumes"] = []cloud.Draft{volume}
	}
	if change.Has("nic") {
		how.Children["nics"] = []cloud.Draft{s.nicDraft()}
	}
	live, err := here.Create(ctx, how)
	if err != nil {
		return nil, err
	}
	s.Path, s.own = cloud.Join(how.In.Path, live.ID), f.recognise(live, change.Object)
	o, err := s.finish(ctx, live)
	if err != nil {
		return s.own.attributes().With(tfkit.Object{"id": live.ID}), err
	}
	return o, nil
}

func (s *serverChange) volumeDraft(ctx context.Context) (cloud.Draft, error) {
	block := s.change.Object.Object("volume")
	draft := cloud.Draft{Properties: s.volume.Encode(block, kit.InCreate)}
	if cloud.HasTemplate(s.typeOf(s.change)) {
		delete(draft.Properties, "size")
	}
	image, _ := imageOf(s.change.Config).(string)
	config := s.change.Config
	return draft, volumes.AddImage(ctx, s.Place, draft.Properties, image, config, config.Object("volume"))
}

func (s *serverChange) nicDraft() cloud.Draft {
	block := s.change.Object.Object("nic")
	rules := lists.Each(distinctRules(block), ruleDraft)
	return cloud.Draft{
		Properties: s.nic.Encode(block, kit.InCreate),
		Children:   map[string][]cloud.Draft{"firewallrules": rules},
	}
}

func ruleDraft(rule tfkit.Object) cloud.Draft {
	return cloud.Draft{Properties: inlineRuleFields().Encode(rule, kit.InCreate)}
}

// distinctRules lets blocks that say the same share one rule.
func distinctRules(nic tfkit.Object) (rules []tfkit.Object) {
	for _, rule := range nic.Objects("firewall") {
		same := func(other tfkit.Object) bool { return firewalls.RuleKey(other) == firewalls.RuleKey(rule) }
		if !slices.ContainsFunc(rules, same) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// finish writes what a create cannot carry, and the power state last.
func (s *serverChange) finish(ctx context.Context, live cloud.Entity) (tfkit.Object, error) {
	parts := append(s.kind().Parts, kit.Part{Write: s.writeNICGroups}, kit.Part{Write: writePower})
	live, err := kit.WriteParts(ctx, s.Place, live, s.change, parts)
	if err != nil {
		return nil, err
	}
	o, err := s.describe(ctx, s.Place, live, s.own, s.change.Object)
	if s.has("firewallrule_ids") && !s.change.Config.Null("firewallrule_ids") {
		delete(o, "firewallrule_ids") // The blocks decide; a configured list only records.
	}
	return o, err
}

func (s *serverChange) writeNICGroups(
	ctx context.Context, here kit.Place, live cloud.Entity, change *tfkit.Change,
) (bool, error) {
	nic, found := live.Child("nics", s.own.nic)
	if !found {
		return false, nil
	}
	here.Ref = here.Below("nics", nic.ID)
	return firewalls.WriteGroups(ctx, here, nic, change.Prior.Object("nic"), change.Object.Object("nic"))
}

func writePower(ctx context.Context, here kit.Place, live cloud.Entity, change *tfkit.Change) (bool, error) {
	wanted := change.String("vm_state")
	if wanted == "" || !change.Changed("vm_state") || cloud.SamePower(wanted, live.Properties.String("vmState")) {
		return false, nil
	}
	return true, here.SetPower(ctx, here.Ref, strings.EqualFold(wanted, cloud.Running))
}

func (f flavour) update(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	here, err := f.kind().Locate(account, change.Object)
	if err != nil {
		return nil, err
	}
	s := &serverChange{flavour: f, Place: here, change: change, own: ownedIn(change.Prior)}
	if change.Imported() { // What the configuration has no block for was never the server's.
		s.own.rules = lists.Each(change.Prior.Object("nic").Objects("firewall"),
			func(rule tfkit.Object) string { return rule.String("id") })
		if !change.Prior.Has("volume") {
			s.own.volumes = nil
		}
		if !change.Prior.Has("nic") {
			s.own.nic = ""
		}
	}
	o, err := s.update(ctx)
	if err != nil {
		return s.own.attributes(), err
	}
	return o, nil
}

func (s *serverChange) update(ctx context.Context) (tfkit.Object, error) {
	change := s.change
	// A suspended cube takes no change.
	if cloud.HasTemplate(s.typeOf(change)) && change.Changed("vm_state") &&
		strings.EqualFold(change.String("vm_state"), cloud.Running) {
		if err := s.SetPower(ctx, s.Ref, true); err != nil {
			return nil, err
		}
	}
	changes := s.server.Changes(change.Prior, change.Object)
	if value, changed := changes["nicMultiQueue"]; changed {
		changes["nicMultiQueue"] = value == true
	}
	live, err := s.Update(ctx, s.Ref, changes)
	if err != nil {
		return nil, err
	}
	live, err = kit.WriteParts(ctx, s.Place, live, change, []kit.Part{{Write: s.writeVolume}, {Write: s.writeNIC}})
	if err != nil {
		return nil, err
	}
	return s.finish(ctx, live)
}

// delete removes the volume first: once the server is gone, no state would lead to it.
func (f flavour) delete(ctx context.Context, account *access.Account, state *tfkit.State) error {
	here, err := f.kind().Locate(account, state.Object)
	if err != nil {
		return err
	}
	if kit.TextAt(state.Object, "template_uuid") != "" { // A template's disk goes with its server.
		return here.Delete(ctx, here.Path)
	}
	live, err := here.Live(ctx, here.Ref)
	if err != nil {
		return err
	}
	for _, id := range f.ownedBy(state, live).volumes {
		volume, attached := live.Child("volumes", id)
		switch {
		case !attached || cloud.HasTemplate(live.Properties.String("type")):
		case madeBySettle(state) || volume.BornWith(live):
			if err := here.Delete(ctx, kit.DatacenterPath.Ref(state.Object).Below("volumes", id).Path); err != nil {
				return err
			}
		default:
			converge.Warn(ctx, "A volume was kept", fmt.Sprintf(
				"The volume %q (%s) was not made along with the server %q, so it may be another resource's. "+
					"It still exists; delete it by hand if nothing needs it.", volume.Name(), id, live.Name()))
		}
	}
	return here.Delete(ctx, here.Path)
}
