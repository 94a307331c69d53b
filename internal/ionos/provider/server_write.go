package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// serverChange is a create or an update in progress.
type serverChange struct {
	flavour
	at
	change *tfkit.Change
	own    owned
}

func (f flavour) create(ctx context.Context, account *Account, change *tfkit.Change) (object, error) {
	here, err := f.kind().locate(account, change.Object)
	if err != nil {
		return nil, err
	}
	s := &serverChange{flavour: f, at: here, change: change}
	how := cloud.Creation{In: cloud.Ref{Path: serversPath.of(change.Object), Depth: serverDepth}}
	how.Properties, how.Children = f.server.encode(change.Object, inCreate), map[string][]cloud.Draft{}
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
		return s.own.attributes().With(object{"id": live.ID}), err
	}
	return o, nil
}

func (s *serverChange) volumeDraft(ctx context.Context) (cloud.Draft, error) {
	block := s.change.Object.Object("volume")
	draft := cloud.Draft{Properties: s.volume.encode(block, inCreate)}
	if cloud.HasTemplate(s.typeOf(s.change)) {
		delete(draft.Properties, "size")
	}
	image, _ := imageOf(s.change.Config).(string)
	return draft, addImage(ctx, s.at, draft.Properties, image, s.change.Config, s.change.Config.Object("volume"))
}

func (s *serverChange) nicDraft() cloud.Draft {
	block := s.change.Object.Object("nic")
	rules := lists.Each(distinctRules(block), ruleDraft)
	return cloud.Draft{Properties: s.nic.encode(block, inCreate), Children: map[string][]cloud.Draft{"firewallrules": rules}}
}

func ruleDraft(rule object) cloud.Draft {
	return cloud.Draft{Properties: inlineRuleFields().encode(rule, inCreate)}
}

// distinctRules lets blocks that say the same share one rule.
func distinctRules(nic object) (rules []object) {
	for _, rule := range nic.Objects("firewall") {
		if !slices.ContainsFunc(rules, func(other object) bool { return ruleKey(other) == ruleKey(rule) }) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// finish writes what a create cannot carry, and the power state last.
func (s *serverChange) finish(ctx context.Context, live cloud.Entity) (object, error) {
	parts := append(s.kind().parts, part{write: s.writeNICGroups}, part{write: writePower})
	live, err := writeParts(ctx, s.at, live, s.change, parts)
	if err != nil {
		return nil, err
	}
	o, err := s.describe(ctx, s.at, live, s.own, s.change.Object)
	if s.has("firewallrule_ids") && !s.change.Config.Null("firewallrule_ids") {
		delete(o, "firewallrule_ids") // The blocks decide; a configured list only records.
	}
	return o, err
}

func (s *serverChange) writeNICGroups(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error) {
	nic, found := live.Child("nics", s.own.nic)
	if !found {
		return false, nil
	}
	return writeSecurityGroups(ctx, at{here.Client, here.Below("nics", nic.ID)}, nic, change.Prior.Object("nic"), change.Object.Object("nic"))
}

func writePower(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error) {
	wanted := change.String("vm_state")
	if wanted == "" || !change.Changed("vm_state") || cloud.SamePower(wanted, live.Properties.String("vmState")) {
		return false, nil
	}
	return true, here.SetPower(ctx, here.Ref, sameFold(wanted, cloud.Running))
}

var labelsPart = part{
	read: func(ctx context.Context, here at, _ cloud.Entity, _ object) (object, error) {
		labels, err := here.Labels(ctx, here.Ref)
		all := lists.Each(slices.Sorted(maps.Keys(labels)), func(key string) object { return object{"id": key, "key": key, "value": labels[key]} })
		return object{"label": all, "labels": all}, err
	},
	write: func(ctx context.Context, here at, _ cloud.Entity, change *tfkit.Change) (bool, error) {
		if !change.Changed("label") {
			return false, nil
		}
		wanted := map[string]string{}
		for _, label := range change.Objects("label") {
			wanted[label.String("key")] = label.String("value")
		}
		return false, here.SetLabels(ctx, here.Ref, wanted)
	},
}

func (f flavour) update(ctx context.Context, account *Account, change *tfkit.Change) (object, error) {
	here, err := f.kind().locate(account, change.Object)
	if err != nil {
		return nil, err
	}
	s := &serverChange{flavour: f, at: here, change: change, own: ownedIn(change.Prior)}
	if change.Imported() { // What the configuration has no block for was never the server's.
		s.own.rules = lists.Each(change.Prior.Object("nic").Objects("firewall"), func(rule object) string { return rule.String("id") })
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

func (s *serverChange) update(ctx context.Context) (object, error) {
	change := s.change
	// A suspended cube takes no change.
	if cloud.HasTemplate(s.typeOf(change)) && change.Changed("vm_state") && sameFold(change.String("vm_state"), cloud.Running) {
		if err := s.SetPower(ctx, s.Ref, true); err != nil {
			return nil, err
		}
	}
	changes := s.server.changes(change.Prior, change.Object)
	if value, changed := changes["nicMultiQueue"]; changed {
		changes["nicMultiQueue"] = value == true
	}
	live, err := s.Update(ctx, s.Ref, changes)
	if err != nil {
		return nil, err
	}
	live, err = writeParts(ctx, s.at, live, change, []part{{write: s.writeVolume}, {write: s.writeNIC}})
	if err != nil {
		return nil, err
	}
	return s.finish(ctx, live)
}

// delete removes the volume first: once the server is gone, no state would lead to it.
func (f flavour) delete(ctx context.Context, account *Account, state *tfkit.State) error {
	here, err := f.kind().locate(account, state.Object)
	if err != nil {
		return err
	}
	live, err := here.Live(ctx, here.Ref)
	if err != nil {
		return err
	}
	for _, id := range f.ownedBy(state, live).volumes {
		volume, attached := live.Child("volumes", id)
		switch {
		case !attached || cloud.HasTemplate(live.Properties.String("type")): // A template's disk goes with its server.
		case madeBySettle(state) || volume.BornWith(live):
			if err := here.Delete(ctx, datacenterPath.ref(state.Object).Below("volumes", id).Path); err != nil {
				return err
			}
		default:
			converge.Warn(ctx, "A volume was kept", fmt.Sprintf("The volume %q (%s) was not made along with the server %q, so it may be another resource's. "+
				"It still exists; delete it by hand if nothing needs it.", volume.Name(), id, live.Name()))
		}
	}
	return here.Delete(ctx, here.Path)
}
