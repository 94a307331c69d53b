package servers

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/firewalls"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/ionos/provider/volumes"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// typeOf is the API's type of a planned server, or "" while that is not known.
func (f flavour) typeOf(change *tfkit.Change) string {
	if f.serverType != "" || change.Config.Get("type") == tfkit.Unknown {
		return f.serverType
	}
	return strings.ToUpper(cmp.Or(change.String("type"), "ENTERPRISE"))
}

// imageOf is what the configuration makes the inline volume from.
func imageOf(config tfkit.Object) any {
	if config.Has("image_name") {
		return config.Get("image_name")
	}
	return config.Get("boot_image")
}

func (f flavour) plan(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	kit.Conflict(change, "ssh_keys", "ssh_key_path")
	f.checkSize(change)
	f.checkPower(change)
	for i, rule := range change.Object.Object("nic").Objects("firewall") {
		same := func(old tfkit.Object) bool { return reflect.DeepEqual(old, rule) }
		if !slices.ContainsFunc(change.Prior.Object("nic").Objects("firewall"), same) {
			firewalls.CheckRule(change.Report, fmt.Sprintf("nic.0.firewall.%d", i), rule)
		}
	}
	if !change.Creating() {
		f.planReplacement(change)
	} else if change.Object["ssh_key_path"] == tfkit.Unknown && change.Config.Null("ssh_key_path") {
		change.Set("ssh_key_path", []string{})
	}
	if change.Replacing() {
		return nil
	}
	f.planNIC(change)
	f.planVolume(ctx, c, change)
	return nil
}

func (f flavour) checkSize(change *tfkit.Change) {
	kind, config := f.typeOf(change), change.Config
	if f.serverType != "" || kind == "" {
		return
	}
	needed, refused := []string{"cores", "ram"}, []string{"template_uuid"}
	if cloud.HasTemplate(kind) {
		needed, refused = []string{"template_uuid", "volume"}, []string{"cores", "ram", "cpu_family"}
		if config.Bool("nic_multi_queue") {
			change.Fail("nic_multi_queue", "nic_multi_queue cannot be enabled for "+kind+" servers", "Remove it.")
		}
	} else if kind == "VCPU" {
		refused = append(refused, "cpu_family")
	}
	for _, name := range needed {
		if !config.Has(name) && change.Creating() {
			change.Fail("", "A server of type "+kind+" needs "+name, "Set %s.", name)
		}
	}
	for _, name := range kit.ChangedAmong(change, refused...) {
		if tfkit.Given(config.Get(name)) {
			change.Fail(name, "A server of type "+kind+" takes no "+name, "Remove %s, or choose another type.", name)
		}
	}
}

func (f flavour) checkPower(change *tfkit.Change) {
	kind, wanted := f.typeOf(change), strings.ToUpper(change.String("vm_state"))
	off := cloud.OffState(kind)
	switch {
	case wanted == "" || kind == "" || wanted == cloud.Running:
	case !cloud.SamePower(wanted, off) && change.Changed("vm_state"):
		change.Fail("vm_state", "A server of type "+kind+" cannot be "+wanted, "Use %s to power it off.", off)
	case !change.Creating() && change.Changed("vm_state"):
		change.Warn("vm_state", "A server will be powered off", "%q goes off at once, with no shutdown of its system.",
			change.String("name"))
	case !change.Creating() && kind == "CUBE" && !change.Replacing() &&
		len(kit.ChangedAmong(change, "name", "hostname", "boot_cdrom", "volume", "nic", "security_groups_ids")) > 0:
		change.Fail("vm_state", "cannot update a suspended Cube Server, must change the state to RUNNING first",
			"Set vm_state to RUNNING along with this change.")
	}
	if !change.Creating() && wanted == cloud.Running && !change.Replacing() {
		names := kit.ChangedAmong(change, "cpu_family", "nic_multi_queue")
		if len(names) > 0 || shrinks(change, "cores") || shrinks(change, "ram") {
			change.Warn("", "A server may be restarted",
				"The API restarts %q for a change that it cannot make while the server runs.", change.String("name"))
		}
	}
}

func shrinks(change *tfkit.Change, name string) bool {
	return tfkit.Given(change.Object[name]) && change.Int(name) < change.Prior.Int(name)
}

func (f flavour) planReplacement(change *tfkit.Change) {
	had, has := change.Prior.Object("volume"), change.Object.Object("volume")
	changed := kit.ChangedAmong(change, "template_uuid", "availability_zone", "type")
	switch {
	case had != nil && has != nil:
		changed = append(changed, kit.ChangedAmong(change, "image_name")...)
		if !change.Config.Has("image_name") && change.Changed("boot_image") {
			change.Replace("boot_image")
			changed = append(changed, "boot_image")
		}
		for _, name := range volumes.FixedOnVolume {
			if had[name] != has[name] {
				changed = append(changed, "volume.0."+name)
			}
		}
	case cloud.HasTemplate(f.typeOf(change)) && change.Changed("volume"):
		change.Replace("volume") // A template's disk comes only with its server.
		changed = append(changed, "volume")
	default:
		change.InPlace("image_name")
	}
	hadNIC, hasNIC := change.Prior.Object("nic"), change.Object.Object("nic")
	if hadNIC != nil && hasNIC != nil && hadNIC["mac"] != hasNIC["mac"] {
		changed = append(changed, "nic.0.mac")
	}
	if f.has("allow_replace") {
		kit.GuardReplacement(change, changed...)
	}
}

func (f flavour) planNIC(change *tfkit.Change) {
	had, has, config := change.Prior.Object("nic"), change.Object.Object("nic"), change.Config.Object("nic")
	ruleIDs := lists.Where([]string{"firewallrule_id", "firewallrule_ids"}, f.has)
	if has != nil {
		networks.PlanAddresses(had, has, config)
		// A stopped server loses the public address that the cloud had picked.
		if change.Changed("vm_state") && !config.Has("ips") && !cloud.HasTemplate(f.typeOf(change)) {
			has["ips"] = tfkit.Unknown
		}
	}
	if (had == nil) != (has == nil) || has == nil && change.Prior.Has("primary_nic") {
		change.Recompute("primary_nic", "primary_ip")
		change.Recompute(ruleIDs...)
	}
	if !reflect.DeepEqual(had["ips"], has["ips"]) {
		change.Recompute("primary_ip")
	}
	if change.Imported() || !reflect.DeepEqual(had["firewall"], has["firewall"]) {
		change.Recompute(ruleIDs...)
	}
}

func earlyMoveOfServer(change *tfkit.Change) cloud.Move {
	server := cloud.Join(kit.ServersPath.Of(change.Prior), change.Prior.String("id"))
	return networks.NICMove(server, change.Prior.Object("nic"), change.Object.Object("nic"))
}

func (f flavour) planVolume(ctx context.Context, c *cloud.Client, change *tfkit.Change) {
	had, has := change.Prior.Object("volume"), change.Object.Object("volume")
	if (had == nil) != (has == nil) || has == nil && change.Prior.Has("inline_volume_ids") {
		change.Recompute("inline_volume_ids", "boot_volume", "boot_image")
	}
	if len(kit.ChangedAmong(change, "boot_cdrom")) > 0 {
		change.Recompute("boot_volume")
	}
	switch config := change.Config.Object("volume"); {
	case has == nil && had != nil && madeBySettle(&change.State):
		change.Warn("volume", "A volume will be deleted",
			"Removing the volume block deletes the volume %q, with its data.", had.String("name"))
	case has == nil && had != nil:
		change.Warn("volume", "A volume will be left attached",
			"Nothing proves that the block made the volume %q, so it is kept, and no longer goes with the server.",
			had.String("name"))
	case has != nil && had != nil:
		volumes.CheckGrowth(change.Report, "volume.0.size", had, has)
		volumes.WarnOfLateCredentials(change)
	case has != nil:
		if kind := f.typeOf(change); kind != "" && !cloud.HasTemplate(kind) && !config.Has("size") {
			change.Fail("volume.0", "The volume needs a size", "Set size, in GB.")
		}
		volumes.CheckImage(ctx, c, change, imageOf(change.Config), has, change.Config, config)
	}
}

// madeBySettle reports whether the state's ids of children are known to be right.
// The official provider can take a volume of another resource for the block's.
func madeBySettle(state *tfkit.State) bool {
	_, written := state.Linked("")
	return written && !state.Imported()
}
