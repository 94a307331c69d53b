package kit

import (
	"context"
	"fmt"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// The engine deletes an object before it updates what used it, unless it has create_before_destroy.
// Where the update is a NIC's move to a known place, the deletion makes that move first. Otherwise the plan says so.

const deletedTooSoon = "An object is deleted before its user moves off it"

func (k Kind) title(o tfkit.Object) string {
	return fmt.Sprintf("ionoscloud_%s %q (%s)", k.Name, TextAt(o, "name"), o.String("id"))
}

// planUse tells the run which assets an update gives up, and warns of what stands in its way.
func (k Kind) planUse(ctx context.Context, c *cloud.Client, change *tfkit.Change) {
	had, has := k.assetsUsedBy(change.Prior), k.assetsUsedBy(change.Object)
	move, warned := cloud.Move{}, false
	if k.EarlyMove != nil && !change.Creating() {
		move = k.EarlyMove(change)
	}
	for _, a := range lists.Without(had, has...) {
		early := ""
		if move.Frees(a.kind == lanKindName) {
			early = move.Note()
		}
		change.Run.Note(a.topic(assetFreed), nil)
		change.Run.Note(a.topic(userMoves), tfkit.Object{"user": k.title(change.Prior), "move": early})
		if gone := change.Run.Notes(a.topic(assetGoes)); len(gone) > 0 && !warned {
			warned = true
			change.Warn("", deletedTooSoon,
				"Unless %s has lifecycle { create_before_destroy = true }, "+
					"the engine deletes it first, which fails while %s uses it.", gone[0].String("name"),
				k.title(change.Prior))
		}
	}
	for _, a := range lists.Without(has, had...) {
		k.warnIfTaken(ctx, c, change, a)
	}
}

// warnIfTaken cannot fail the plan, since the holder may give the address up in the same apply.
func (k Kind) warnIfTaken(ctx context.Context, c *cloud.Client, change *tfkit.Change, a Asset) {
	uses := c.KnownUses(a.id)
	if a.kind != addressKind || len(uses) == 0 || change.Run.Noted(a.topic(assetFreed)) {
		return
	}
	if k.Path == ServersPath && uses[0].String("serverName") == change.String("name") {
		return // A server that is made again finds its old self there.
	}
	change.Warn("", "An address is in use",
		"%s is held by %s. "+
			"The apply fails unless that gives it up, or the address is in an ionoscloud_ipfailover group.",
		a.id, c.Holder(ctx, uses[0]))
}

// PlanRemove arranges for the users of an object's assets to leave first, or says why they cannot.
func (k Kind) PlanRemove(ctx context.Context, account *access.Account, removal *tfkit.Removal) {
	for _, a := range k.assetsUsedBy(removal.Prior) {
		removal.Run.Note(a.topic(assetFreed), nil)
	}
	assets := k.assetsOf(removal.Prior)
	if len(assets) == 0 {
		return
	}
	order := account.Environment.DeleteOrder("ionoscloud_"+k.Name, removal.Prior, append(k.Path.attributes(), "id")...)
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
			if move := TextAt(note, "move"); move != "" && !removal.Replacing {
				removal.Cover(move)
			} else {
				stuck = append(stuck, note.String("user"))
			}
		}
		removal.Run.Note(a.topic(assetGoes), tfkit.Object{"name": k.title(removal.Prior)})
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
		if ip := use.String("ip"); !removal.Run.Noted(Asset{kind: addressKind, id: ip}.topic(assetFreed)) {
			removal.Warn("", "An IP block is deleted while it is in use",
				"Nothing in this plan seems to give up %s, so the deletion will fail. "+
					"A NIC keeps its addresses when ips is removed: give it others, or replace it.", ip)
			return
		}
	}
}
