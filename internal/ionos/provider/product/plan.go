package product

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func (k *Kind) plan(ctx context.Context, account *access.Account, change *tfkit.Change) error {
	if change.Creating() {
		c, err := account.Service(ctx, k.Service, "")
		if err != nil {
			return err
		}
		if err := c.CheckLogin(); err != nil {
			change.Fail("", "This product needs a token", "%s", tfkit.Explain(err))
		}
	}
	for argument, outputs := range k.Follows {
		if change.Changed(argument) {
			recompute(change, outputs)
		}
	}
	if k.Rules != nil {
		k.Rules(change)
	}
	if k.inLAN() && !change.Creating() && !change.Replacing() {
		k.warnOfNewLAN(change)
	}
	return nil
}

func (k *Kind) inLAN() bool {
	_, connected := k.Fields["connections"]
	return connected
}

// warnOfNewLAN cannot tell a LAN that is replaced from one that is added, so it does not fail the plan.
func (k *Kind) warnOfNewLAN(change *tfkit.Change) {
	if !change.Known("connections") {
		change.Warn("connections", "The "+k.API.Noun+" may block the deletion of its LAN",
			"If this plan replaces the LAN that it is in, the engine deletes that first, which the API refuses. Give "+
				"the LAN lifecycle { create_before_destroy = true }, or replace the %s too.", k.API.Noun)
	}
}

// recompute also takes outputs within a block, such as "resources.storage".
func recompute(change *tfkit.Change, outputs []string) {
	for _, output := range outputs {
		block, name, nested := strings.Cut(output, ".")
		if !nested {
			change.Recompute(output)
		} else if members := change.Objects(block); len(members) > 0 {
			change.Set(block, []tfkit.Object{members[0].With(tfkit.Object{name: tfkit.Unknown})})
		}
	}
}

// LosesData is the summary of the warning that a plan deletes or overwrites data.
const LosesData = "This plan loses data"

func (k *Kind) warnOfLoss(report tfkit.Report, prior tfkit.Object) {
	if k.Holds != "" {
		report.Warn("", LosesData, "The %s %q is deleted, and with it %s. A replacement starts empty.",
			k.API.Noun, kit.TextAt(prior, k.key()), k.Holds)
	}
}

// Falls reports whether an update lowers a number or a version. Both may be given as text.
func Falls(change *tfkit.Change, before, after string) bool {
	numbers := func(version string) []int {
		return lists.Each(strings.Split(version, "."), func(part string) int {
			number, _ := strconv.Atoi(part) // What is no number counts as 0.
			return number
		})
	}
	return !change.Creating() && !change.Replacing() && before != "" && after != "" &&
		slices.Compare(numbers(after), numbers(before)) < 0
}

// ForbidDowngrade fails a plan that lowers one of the attributes.
func ForbidDowngrade(change *tfkit.Change, names ...string) {
	for _, name := range names {
		ForbidFall(change, name, change.Prior.String(name), change.String(name))
	}
}

// ForbidFall is [ForbidDowngrade] for a value within an attribute.
func ForbidFall(change *tfkit.Change, place, before, after string) {
	if Falls(change, before, after) {
		change.Fail(place, "A downgrade is not supported from "+before+" to "+after,
			"The API can only raise %s. Undo the change, or make a new object and move the data.", place)
	}
}

// WarnOfDowngrade is [ForbidDowngrade] where no source says that the API refuses it.
func WarnOfDowngrade(change *tfkit.Change, names ...string) {
	for _, name := range names {
		if before, after := change.Prior.String(name), change.String(name); Falls(change, before, after) {
			change.Warn(name, "A downgrade will probably be refused", "%s falls from %s to %s.", name, before, after)
		}
	}
}

// GuardData makes a replacement for any of the attributes depend on allow_replace.
func GuardData(change *tfkit.Change, names ...string) {
	kit.GuardReplacement(change, kit.ChangedAmong(change, names...)...)
}
