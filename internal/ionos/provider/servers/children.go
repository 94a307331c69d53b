package servers

import (
	"context"
	"slices"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func (s *serverChange) volumeRef(id string) cloud.Ref {
	return kit.DatacenterPath.Ref(s.change.Object).Below("volumes", id)
}

func (s *serverChange) writeVolume(
	ctx context.Context, _ kit.Place, live cloud.Entity, change *tfkit.Change,
) (bool, error) {
	had, has := change.Prior.Object("volume"), change.Object.Object("volume")
	switch {
	case has == nil:
		for _, id := range s.own.volumes {
			if _, attached := live.Child("volumes", id); attached && had != nil && madeBySettle(&change.State) {
				if err := s.Delete(ctx, s.volumeRef(id).Path); err != nil {
					return true, err
				}
			}
		}
		s.own.volumes = nil
		return had != nil, nil
	case had != nil && len(s.own.volumes) > 0:
		changes := s.volume.Changes(had, has)
		if len(changes) == 0 {
			return false, nil
		}
		_, err := s.Update(ctx, s.volumeRef(s.own.volumes[0]), changes)
		return true, err
	}
	if len(s.own.volumes) == 0 {
		if err := s.addVolume(ctx); err != nil {
			return true, err
		}
	}
	if live.Properties["bootVolume"] != nil || live.Properties["bootCdrom"] != nil {
		return true, nil
	}
	return true, s.SetBootDevice(ctx, s.Ref, s.own.volumes[0], false)
}

func (s *serverChange) addVolume(ctx context.Context) error {
	draft, err := s.volumeDraft(ctx)
	if err != nil {
		return err
	}
	in := cloud.Ref{Path: kit.DatacenterPath.Of(s.change.Object) + "/volumes"}
	made, err := s.Create(ctx, cloud.Creation{Draft: draft, In: in, Via: s.Path + "/volumes", Part: true})
	if made.ID != "" {
		s.own.volumes = []string{made.ID}
	}
	return err
}

func (s *serverChange) writeNIC(
	ctx context.Context, _ kit.Place, live cloud.Entity, change *tfkit.Change,
) (bool, error) {
	has := change.Object.Object("nic")
	nic, exists := live.Child("nics", s.own.nic)
	here := kit.Place{Client: s.Client, Ref: s.Below("nics", s.own.nic)}
	switch {
	case !change.Changed("nic"):
		return false, nil
	case has == nil:
		if exists {
			if err := s.Delete(ctx, here.Path); err != nil {
				return true, err
			}
		}
		s.own.nic, s.own.rules = "", nil
		return true, nil
	case !exists:
		// Each rule gets a request of its own, so that its id is known whenever the run stops.
		made, err := s.CreatePart(ctx, "nics", s.nicDraft().Properties)
		if s.own.nic, s.own.rules = made.ID, nil; err != nil {
			return true, err
		}
		return true, s.writeRules(ctx, kit.Place{Client: s.Client, Ref: s.Below("nics", made.ID)}, made)
	}
	// Rules come first, so that a firewall being switched on already has them.
	if err := s.writeRules(ctx, here, nic); err != nil {
		return true, err
	}
	changes := s.nic.Changes(change.Prior.Object("nic"), has)
	if networks.ReleaseAddresses(has, changes); len(changes) == 0 {
		return true, nil
	}
	_, err := s.Update(ctx, here.Ref, changes)
	return true, err
}

// writeRules adds the missing rules, then deletes those of its own that no block has.
func (s *serverChange) writeRules(ctx context.Context, here kit.Place, nic cloud.Entity) error {
	block := s.change.Object.Object("nic")
	rules := lists.Where(nic.Children("firewallrules"), func(rule cloud.Entity) bool {
		return slices.Contains(s.own.rules, rule.ID)
	})
	for _, rule := range distinctRules(block) {
		if len(matchRules([]tfkit.Object{rule}, rules)) > 0 {
			continue
		}
		made, err := here.CreatePart(ctx, "firewallrules", ruleDraft(rule).Properties)
		if made.ID != "" {
			s.own.rules, rules = append(s.own.rules, made.ID), append(rules, made)
		}
		if err != nil {
			return err
		}
	}
	kept := matchRules(block.Objects("firewall"), rules)
	for _, rule := range rules {
		if !slices.Contains(kept, rule.ID) {
			if err := here.Delete(ctx, here.Below("firewallrules", rule.ID).Path); err != nil {
				return err
			}
		}
	}
	s.own.rules = kept
	return nil
}
