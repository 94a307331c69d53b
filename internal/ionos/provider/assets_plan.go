package provider

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// The engine deletes an object before it updates what used it, unless it has create_before_destroy.
// Where the update is a NIC's move to a known place, the deletion makes that move first. Otherwise the plan says so.

const deletedTooSoon = "An object is deleted before its user moves off it"

func (k kind) title(o object) string {
	return fmt.Sprintf("ionoscloud_%s %q (%s)", k.name, given(o, "name"), o.String("id"))
}

// planUse tells the run which assets an update gives up, and warns of what stands in its way.
func (k kind) planUse(ctx context.Context, c *cloud.Client, change *tfkit.Change) {
	had, has := k.assetsUsedBy(change.Prior), k.assetsUsedBy(change.Object)
	move, warned := k.earlyMove(change), false
	for _, a := range lists.Without(had, has...) {
		note := object{"user": k.title(change.Prior)}
		if move.Frees(a.kind == lanKindName) {
			note["move"] = move.Note()
		}
		change.Run.Note(a.topic(assetFreed), nil)
		change.Run.Note(a.topic(userMoves), note)
		if gone := change.Run.Notes(a.topic(assetGoes)); len(gone) > 0 && !warned {
			warned = true
			change.Warn("", deletedTooSoon, "Unless %s has lifecycle { create_before_destroy = true }, the engine deletes it "+
				"first, which fails while %s uses it.", gone[0].String("name"), k.title(change.Prior))
		}
	}
	for _, a := range lists.Without(has, had...) {
		k.warnIfTaken(ctx, c, change, a)
	}
}

// warnIfTaken cannot fail the plan, since the holder may give the address up in the same apply.
func (k kind) warnIfTaken(ctx context.Context, c *cloud.Client, change *tfkit.Change, a asset) {
	uses := c.KnownUses(a.id)
	if a.kind != addressKind || len(uses) == 0 || change.Run.Noted(a.topic(assetFreed)) {
		return
	}
	if k.path == serversPath && uses[0].String("serverName") == change.String("name") {
		return // A server that is made again finds its old self there.
	}
	change.Warn("", "An address is in use",
		"%s is held by %s. The apply fails unless that gives it up, or the address is in an ionoscloud_ipfailover group.",
		a.id, c.Holder(ctx, uses[0]))
}

// earlyMove is the part of a NIC's update that can be made ahead of the rest, if there is one.
func (k kind) earlyMove(change *tfkit.Change) (move cloud.Move) {
	had, has, server := change.Prior, change.Object, given(change.Prior, "server_id")
	switch {
	case change.Creating():
		return move
	case k.path == serversPath:
		had, has, server = had.Object("nic"), has.Object("nic"), had.String("id")
	case k.name != "nic":
		return move
	}
	if had == nil || has == nil || !had.Has("id") {
		return move
	}
	changed := func(name string) bool { return !reflect.DeepEqual(had[name], has[name]) }
	move.NIC = cloud.Join(datacenterPath.of(change.Prior)+"/servers", server, "nics", had.String("id"))
	move.FromLAN, move.FromIPs = had.String("lan"), lists.Without(had.Strings("ips"), has.Strings("ips")...)
	// A NIC must not reach another LAN before the firewall that is to protect it there.
	guards := []string{"firewall", "firewall_active", "firewall_type", "security_groups_ids"}
	if has.Known("lan") && !(changed("lan") && slices.ContainsFunc(guards, changed)) {
		move.Changes = nicFields().changes(had, has)
		maps.DeleteFunc(move.Changes, func(name string, _ any) bool {
			return !slices.Contains([]string{"lan", "ips", "ipv6Ips", "ipv6CidrBlock", "dhcpv6"}, name)
		})
	}
	if !has.Known("ips") || move.Changes == nil {
		kept := append([]string{}, lists.Among(had.Strings("ips"), has.Strings("ips"))...)
		move.Changes = move.Changes.With(cloud.Props{"ips": kept})
	}
	return move
}

// planRemove arranges for the users of an object's assets to leave first, or says why they cannot.
func (k kind) planRemove(ctx context.Context, account *Account, removal *tfkit.Removal) {
	for _, a := range k.assetsUsedBy(removal.Prior) {
		removal.Run.Note(a.topic(assetFreed), nil)
	}
	assets := k.assetsOf(removal.Prior)
	if len(assets) == 0 {
		return
	}
	order := account.environment.DeleteOrder("ionoscloud_"+k.name, removal.Prior, append(k.path.attributes(), "id")...)
	if !removal.Replacing { // The users of a replacement are planned after it.
		removal.AwaitOtherPlans(ctx)
		warnOfLastingUse(removal)
	}
	if order == tfkit.DeletedLast {
		return
	}
	var stuck []string
	for _, a := range assets {
		for _, note := range removal.Run.Notes(a.topic(userMoves)) {
			if move := given(note, "move"); move != "" && !removal.Replacing {
				removal.Cover(move)
			} else {
				stuck = append(stuck, note.String("user"))
			}
		}
		removal.Run.Note(a.topic(assetGoes), object{"name": k.title(removal.Prior)})
	}
	if len(stuck) == 0 {
		return
	}
	say, unless := removal.Warn, " unless it has create_before_destroy"
	if order == tfkit.DeletedFirst && !removal.Replacing {
		say, unless = removal.Fail, ""
	}
	say("", deletedTooSoon, "The engine deletes %s first%s, and that fails while %s uses it. "+
		"Keep its block for one more apply, which moves the user, and remove it then.",
		k.title(removal.Prior), unless, stuck[0])
}

// warnOfLastingUse finds a user of an IP block of whose leaving the plan says nothing.
func warnOfLastingUse(removal *tfkit.Removal) {
	for _, use := range tfkit.Objects(removal.Prior["ip_consumers"]) {
		if ip := use.String("ip"); !removal.Run.Noted(asset{kind: addressKind, id: ip}.topic(assetFreed)) {
			removal.Warn("", "An IP block is deleted while it is in use", "Nothing in this plan seems to give up %s, so the "+
				"deletion will fail. A NIC keeps its addresses when ips is removed: give it others, or replace it.", ip)
			return
		}
	}
}
