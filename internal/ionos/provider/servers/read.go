package servers

import (
	"cmp"
	"context"
	"slices"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/firewalls"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// owned are the children that a server's blocks stand for. Only the state knows
// them: to the API they look like those of any other resource.
type owned struct {
	volumes []string
	nic     string
	rules   []string
}

func ownedIn(state tfkit.Object) owned {
	own := owned{volumes: state.Strings("inline_volume_ids"), nic: state.String("primary_nic")}
	// State from before that attribute.
	if state.Null("inline_volume_ids") && state.Has("volume") && state.Has("boot_volume") {
		own.volumes = []string{state.String("boot_volume")}
	}
	own.rules = tfkit.Strings(state["firewallrule_ids"])
	for _, rule := range state.Object("nic").Objects("firewall") {
		if id := rule.String("id"); id != "" && !slices.Contains(own.rules, id) {
			own.rules = append(own.rules, id)
		}
	}
	if len(own.rules) == 0 && state.Has("firewallrule_id") {
		own.rules = []string{state.String("firewallrule_id")}
	}
	return own
}

func (o owned) attributes() tfkit.Object {
	return tfkit.Object{
		"inline_volume_ids": o.volumes,
		"primary_nic":       o.nic,
		"firewallrule_ids":  o.rules,
		"firewallrule_id":   cmp.Or(o.rules...),
	}
}

// recognise finds the children that a create made from the blocks, by what was
// sent. The API may add others, and lists them in any order.
func (f flavour) recognise(live cloud.Entity, planned tfkit.Object) (own owned) {
	named := func(block tfkit.Object) func(cloud.Entity) bool {
		return func(e cloud.Entity) bool { return !block.Has("name") || e.Name() == block.String("name") }
	}
	if block := planned.Object("volume"); block != nil {
		if found := lists.Where(live.Children("volumes"), named(block)); len(found) > 0 {
			own.volumes = []string{found[0].ID}
		}
	}
	if block := planned.Object("nic"); block != nil {
		inLAN := lists.Where(live.Children("nics"), func(e cloud.Entity) bool {
			return e.Properties.String("lan") == block.String("lan")
		})
		if found := lists.Where(inLAN, named(block)); len(found) > 0 {
			own.nic, own.rules = found[0].ID, matchRules(block.Objects("firewall"), found[0].Children("firewallrules"))
		}
	}
	return own
}

// matchRules returns the id of a rule for each block that has one.
func matchRules(blocks []tfkit.Object, rules []cloud.Entity) (ids []string) {
	for _, block := range blocks {
		at := slices.IndexFunc(rules, func(rule cloud.Entity) bool {
			return liveRuleKey(rule) == firewalls.RuleKey(block)
		})
		if at >= 0 {
			ids = append(ids, rules[at].ID)
		}
	}
	return ids
}

func liveRuleKey(rule cloud.Entity) string {
	o := tfkit.Object{}
	for name, f := range firewalls.RuleFields() {
		o[name] = f.TextOf(name, rule)
	}
	return firewalls.RuleKey(o)
}

// ownedBy also covers a create that stopped before it could record the children.
func (f flavour) ownedBy(state *tfkit.State, live cloud.Entity) owned {
	if state.Unfinished() && state.Null("primary_nic") {
		return f.recognise(live, state.Object)
	}
	return ownedIn(state.Object)
}

func (f flavour) read(ctx context.Context, account *access.Account, state *tfkit.State) (tfkit.Object, error) {
	here, err := f.kind().Locate(account, state.Object)
	if err != nil {
		return nil, err
	}
	live, err := here.Find(ctx, here.Ref)
	if err != nil {
		return nil, err
	}
	o, err := f.describe(ctx, here, live, f.ownedBy(state, live), state.Object)
	if !state.Has("volume") && !state.Imported() {
		// An update that stopped has recorded the volume. With no block yet, the next one finishes it.
		delete(o, "volume")
	}
	return o, err
}

// describe maps a server with its own children. One that is gone drops out, as drift.
func (f flavour) describe(
	ctx context.Context, here kit.Place, live cloud.Entity, own owned, known tfkit.Object,
) (tfkit.Object, error) {
	o, err := f.kind().Describe(ctx, here, live, known)
	if err != nil {
		return nil, err
	}
	o = o.With(bootAttributes(live)).With(tfkit.Object{
		"volume":     []tfkit.Object{},
		"nic":        []tfkit.Object{},
		"primary_ip": "",
		"boot_image": "",
	})
	present := owned{}
	for _, id := range own.volumes {
		if volume, found := live.Child("volumes", id); found && len(present.volumes) == 0 {
			present.volumes = []string{id}
			o["volume"] = []tfkit.Object{f.volume.Decode(volume.Properties, known.Object("volume"))}
			o["boot_image"] = volume.Properties.String("image")
		}
	}
	o["boot_image"] = cmp.Or(known.String("boot_image"), kit.TextAt(o, "boot_image"))
	if nic, found := live.Child("nics", own.nic); found {
		rules := []tfkit.Object{}
		for _, id := range own.rules {
			if rule, found := nic.Child("firewallrules", id); found {
				present.rules, rules = append(present.rules, id), append(rules, inlineRuleFields().Entity(rule))
			}
		}
		present.nic, o["primary_ip"] = nic.ID, primaryIP(nic, known)
		o["nic"] = []tfkit.Object{
			f.nic.Entity(nic).With(tfkit.Object{
				"firewall":            rules,
				"security_groups_ids": nic.ChildIDs("securitygroups"),
			}),
		}
	}
	return o.With(present.attributes()), nil
}

func bootAttributes(server cloud.Entity) tfkit.Object {
	return tfkit.Object{
		"boot_volume": server.Properties.Nested("bootVolume").String("id"),
		"boot_cdrom":  server.Properties.Nested("bootCdrom").String("id"),
	}
}

// primaryIP stays what it was while the NIC has that address, since the API's order changes.
func primaryIP(nic cloud.Entity, known tfkit.Object) string {
	ips := nic.Properties.Strings("ips")
	if slices.Contains(ips, known.String("primary_ip")) {
		return known.String("primary_ip")
	}
	return cmp.Or(ips...)
}
