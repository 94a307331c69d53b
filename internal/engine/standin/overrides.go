package standin

import (
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/engine/standin/madeup"
	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/engine/standin/usage"
	"github.com/settle/settle/internal/lists"
)

// overridesOf are those for a site's instances, the ones with fewer keys first.
func (c *Cast) overridesOf(site *usage.Site) []given.Override {
	overrides := lists.Where(c.script.Given.Overrides,
		func(o given.Override) bool { return o.Target.Block() == site.Address })
	slices.SortStableFunc(overrides, func(a, b given.Override) int { return len(a.Target) - len(b.Target) })
	return overrides
}

func (c *Cast) castOverrides(site *usage.Site, spec *Spec, schema *tfjson.Schema, isReal bool) error {
	for _, override := range c.overridesOf(site) {
		if err := c.checkTarget(site, override); err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(override.Values)) {
			if !isReal {
				allow(schema.Block, name)
			}
			attribute := schema.Block.Attributes[name]
			if attribute == nil {
				names := lists.Without(slices.Sorted(maps.Keys(schema.Block.Attributes)), addressArgument)
				return given.Errorf(override.At, "%s has no attribute %s: use any of %s", site.Type(), name,
					strings.Join(names, ", "))
			}
			t := plugin.AttributeType(attribute)
			if _, err := overlay(madeup.Wish{}.Value(t), override.Values[name], t); err != nil {
				return given.Errorf(override.At, "the value of %s does not fit: %v", name, err)
			}
		}
		target := override.Target
		if !isAddressed(site) {
			target = given.Target(specAddress(site))
		}
		spec.Given = append(spec.Given, Values{Target: target, Object: typedValue{cty.ObjectVal(override.Values)}})
		c.Matched = append(c.Matched, override.Target)
	}
	return nil
}

// checkTarget refuses a key that no instance can have, and a part of what can only be replaced whole.
func (c *Cast) checkTarget(site *usage.Site, override given.Override) error {
	if key := override.Target.Key(); key != "" {
		if repetition := usage.Repetition(
			site.Bodies()...); repetition == "" ||
			(repetition == "count") == strings.Contains(key, `"`) {
			return given.Errorf(override.At, "the target %s matches nothing: %s has no instance %s",
				override.Target, site.Address, key)
		}
	}
	if c.playedBy(site) != ownSource || site.Type() == RemoteStateType {
		return nil
	}
	if !isAddressed(site) {
		return given.Errorf(override.At, "%s is within a check block, where it cannot be overridden", site.Address)
	}
	if string(override.Target) != site.Address && len(c.overridesOf(site)[0].Target) > len(site.Address) {
		return given.Errorf(override.At,
			"%s can be overridden only with all its instances: add a block for %s", site.Type(), site.Address)
	}
	for _, twin := range c.sites {
		if twin.Call.Module == site.Call.Module && twin.Blocks[0].Name() == site.Blocks[0].Name() && !twin.MadeUp {
			return given.Errorf(override.At,
				"%s can be overridden only in every call of its module: add a block for %s", site.Type(), twin.Address)
		}
	}
	return nil
}

// Resembling words the addresses that a target may have meant, as the end of a sentence.
func (c *Cast) Resembling(target given.Target) string {
	alike := lists.Where(c.sites,
		func(site *usage.Site) bool { return given.Target(site.Address).Name() == target.Name() })
	if len(alike) == 0 {
		return ""
	}
	return ": did you mean " + strings.Join(
		lists.Each(alike, func(site *usage.Site) string { return site.Address }), " or ") + "?"
}
