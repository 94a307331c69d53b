package testbed

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// step is the plan for one resource.
type step struct {
	action          string
	config, planned cty.Value
	prior           instance
}

func (c *command) planAll() {
	var deletions sync.WaitGroup
	defer deletions.Wait()
	for address, stored := range maps.Clone(c.state) {
		if _, declared := c.config[address]; !declared {
			deletions.Go(func() {
				c.stagger(address)
				c.planDeletion(address, stored)
			})
		}
	}
	c.walk(slices.Collect(maps.Keys(c.config)), c.needs, func(address string) bool {
		planned, ok := c.plan(address, func(other string) (value cty.Value) {
			c.locked(func() { value = c.outcome.planned[other] })
			return value
		})
		c.locked(func() {
			if c.outcome.planned[address] = planned.planned; planned.action != "" {
				c.outcome.Changes[address] = planned.action
			}
		})
		return ok
	})
}

// planDeletion keeps the planned private state, which the deletion gets.
func (c *command) planDeletion(address string, stored instance) {
	none := encode(cty.NullVal(stored.value.Type()))
	resp := must(c.plugin.PlanResourceChange(c.ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: typeOf(address), PriorState: encode(stored.value), PriorPrivate: stored.private,
		Config: none, ProposedNewState: none,
	}))
	c.report(address, resp.Diagnostics)
	c.locked(func() { c.outcome.Changes[address], c.deletionNotes[address] = "delete", resp.PlannedPrivate })
}

func (c *command) plan(address string, valueOf func(string) cty.Value) (s step, ok bool) {
	if c.skips(address) {
		return step{planned: c.stored(address).value}, true
	}
	if s.config, ok = c.evaluate(address, valueOf); !ok {
		return s, false
	}
	if strings.HasPrefix(address, "data.") {
		s.planned, ok = c.read(address, s.config)
		return s, ok
	}
	s.prior, s.action = c.stored(address), "create"
	// Most plans are of what has not changed since the last one, and the framework is slow.
	inputs := fmt.Sprint(s.prior.tainted, string(encode(s.config).MsgPack), string(encode(s.prior.value).MsgPack),
		string(s.prior.private))
	if _, settled := c.plugin.settled.Load(inputs); settled {
		return step{planned: s.prior.value}, true
	}
	defer func() {
		c.locked(func() {
			if ok && s.action == "" && len(c.outcome.Warnings) == 0 {
				c.plugin.settled.Store(inputs, true)
			}
		})
	}()
	validation := &tfprotov6.ValidateResourceConfigRequest{
		TypeName: typeOf(address), Config: encode(s.config),
		ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	}
	if !c.report(address, must(c.plugin.ValidateResourceConfig(c.ctx, validation)).Diagnostics) {
		return s, false
	}
	if !s.prior.value.IsNull() {
		replace := s.prior.tainted
		if !replace {
			config := c.config[address].ignoring(s.config, s.prior.value)
			if s.planned, replace, ok = c.ask(address, s.prior, config); !ok || !replace {
				if s.action, s.config = "update", config; s.planned.RawEquals(s.prior.value) {
					s.action = ""
				}
				return s, ok
			}
		}
		s.action, s.prior.value = "replace", cty.NullVal(s.config.Type())
	}
	s.planned, _, ok = c.ask(address, s.prior, s.config)
	return s, ok
}

// ask gets the provider's plan. The proposal is the bare configuration, since Settle's providers ignore it.
func (c *command) ask(address string, prior instance, config cty.Value) (planned cty.Value, replace, ok bool) {
	resp := must(c.plugin.PlanResourceChange(c.ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName:         typeOf(address),
		PriorState:       encode(prior.value),
		PriorPrivate:     prior.private,
		Config:           encode(config),
		ProposedNewState: encode(config),
	}))
	return decode(resp.PlannedState, config.Type()), len(resp.RequiresReplace) > 0, c.report(address, resp.Diagnostics)
}

// read reads a data source, unless what it refers to is still to change.
func (c *command) read(address string, config cty.Value) (cty.Value, bool) {
	waits := false
	c.locked(func() {
		waits = !c.applying &&
			slices.ContainsFunc(c.config[address].needs, func(other string) bool {
				return c.outcome.Changes[other] != ""
			})
	})
	if waits || !config.IsWhollyKnown() {
		return cty.UnknownVal(config.Type()), true
	}
	resp := must(c.plugin.ReadDataSource(c.ctx,
		&tfprotov6.ReadDataSourceRequest{TypeName: typeOf(address), Config: encode(config)}))
	value := decode(resp.State, config.Type())
	c.store(address, instance{value: value})
	return value, c.report(address, resp.Diagnostics)
}

func (c *command) applyAll() {
	c.applying = true
	var doomed []string
	for address, action := range c.outcome.Changes {
		if action == "delete" || action == "replace" {
			doomed = append(doomed, address)
		}
	}
	before := maps.Clone(c.state)
	deleteAll := func() {
		time.Sleep(c.Alongside)
		c.walk(doomed, func(address, other string) bool { return uses(before, other, address) }, c.delete)
	}
	if c.Alongside > 0 {
		var deletions sync.WaitGroup
		defer deletions.Wait()
		deletions.Go(deleteAll)
	} else if deleteAll(); c.failed() {
		return
	}
	c.walk(slices.Collect(maps.Keys(c.config)), c.needs, func(address string) bool {
		first := c.outcome.planned[address]
		if c.outcome.Changes[address] == "" && first.IsKnown() {
			stored := c.stored(address)
			stored.needs = c.config[address].needs
			c.store(address, stored)
			return true
		}
		final, ok := c.plan(address, func(other string) cty.Value { return c.stored(other).value })
		if !ok || final.action == "" {
			return ok
		}
		if broken := contradiction(address, first, final.planned); broken != "" || final.action == "replace" {
			return c.fail(address, "inconsistent final plan ("+final.action+"): "+broken)
		}
		return c.apply(address, final)
	})
}

func (c *command) delete(address string) bool {
	none, prior := cty.NullVal(c.valueType(address)), c.stored(address)
	if notes, planned := c.deletionNotes[address]; planned {
		prior.private = notes
	}
	return c.apply(address, step{config: none, planned: none, prior: prior})
}

// uses reports whether one resource of a state refers to another, also through others.
func uses(state map[string]instance, user, used string) bool {
	return slices.ContainsFunc(state[user].needs, func(other string) bool {
		return other == used || uses(state, other, used)
	})
}

func (c *command) apply(address string, s step) bool {
	resp := must(c.plugin.ApplyResourceChange(c.ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName:       typeOf(address),
		PriorState:     encode(s.prior.value),
		PlannedState:   encode(s.planned),
		Config:         encode(s.config),
		PlannedPrivate: s.prior.private,
	}))
	ok := c.report(address, resp.Diagnostics)
	stored := instance{
		value: decode(resp.NewState, s.planned.Type()), private: resp.Private, needs: c.config[address].needs,
	}
	if stored.tainted = s.prior.tainted || !ok && s.prior.value.IsNull(); s.planned.IsNull() {
		stored.needs = s.prior.needs
	}
	c.store(address, stored)
	if broken := contradiction(address, s.planned, stored.value); ok && broken != "" || !stored.value.IsWhollyKnown() {
		return c.fail(address, "inconsistent result after apply: "+broken)
	}
	return ok
}
