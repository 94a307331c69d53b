package rehearse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/lists"
)

// mostListed is how many items of a list the reports for people name. JSON has all.
const mostListed = 5

// digest is a report in words, which text, Markdown and HTML only lay out.
type digest struct {
	Verdict string
	// Badge is the verdict in a few words, and Tone its colour on a page.
	Badge, Tone string
	Facts       []string
	Rows        []row
	// Sections are the lists that follow the effects.
	Sections []section
}

// row is an effect, or several like ones.
type row struct{ Kind, What, Cause string }

type section struct {
	Title string
	Items []string
}

func (r *Report) digest() digest {
	d := digest{Rows: rowsOf(r.Effects)}
	d.Badge, d.Tone = r.badge()
	switch {
	case !r.Applies && !slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Outcome != NotStarted }):
		d.Verdict = "The apply will fail before it changes anything."
	case !r.Applies:
		d.Verdict = "The apply will stop half-way."
	case !r.Converges:
		d.Verdict = "The apply will succeed, but the next plan will not be empty."
	case len(r.Changes) == 0:
		d.Verdict = "There is nothing to change."
	case len(d.Rows) == 0:
		d.Verdict = "The apply will succeed, and puts nothing at risk."
	default:
		d.Verdict = "The apply will succeed."
	}
	if len(d.Rows) > 0 {
		d.Verdict += fmt.Sprintf(" Its worst effect is %s: %s.", d.Rows[0].Kind, d.Rows[0].What)
	}
	if len(r.Changes) > 0 {
		d.Facts = append(d.Facts, fmt.Sprintf("Plan: %s, in an estimated %s.", r.summary, duration(r.Seconds)))
	}
	d.Facts = append(d.Facts, r.MonthlyCost.words())
	d.Sections = lists.Where([]section{
		{"Errors", abridged(lists.Each(r.Errors, Error.words))},
		{"Left behind", r.leftBehind()},
		{"Safer", lists.Without(unique(lists.Each(r.Effects, func(e Effect) string { return e.Advice })), "")},
		{"Not modelled", abridged(r.NotModelled)},
		{"Stand-ins", abridged(lists.Each(r.StandIns, standin.StandIn.String))},
	}, func(s section) bool { return len(s.Items) > 0 })
	return d
}

func (r *Report) badge() (text, tone string) {
	switch {
	case !r.Applies:
		return "fails", "failed"
	case !r.Converges:
		return "does not converge", "failed"
	case len(r.Effects) > 0:
		return "applies, with risks", "risky"
	}
	return "applies", "passed"
}

func unique(items []string) []string {
	seen := map[string]bool{}
	return lists.Where(items, func(item string) bool {
		defer func() { seen[item] = true }()
		return !seen[item]
	})
}

func abridged(items []string) []string {
	if len(items) <= mostListed+1 {
		return items
	}
	return append(items[:mostListed:mostListed], fmt.Sprintf("and %d more, which --json lists", len(items)-mostListed))
}

func (e Error) words() string {
	text := strings.TrimPrefix(e.Address+": "+e.Message, ": ")
	if e.Place != "" {
		text += " (" + e.Place + ")"
	}
	return text
}

func (r *Report) leftBehind() (lines []string) {
	if r.Applies {
		return nil
	}
	for _, outcome := range []Outcome{HalfDone, Failed, NotStarted, Done} {
		var changes []string
		for _, change := range r.Changes {
			if change.Outcome == outcome {
				changes = append(changes, change.Action+" "+change.Address)
			}
		}
		if len(changes) > 0 {
			lines = append(lines, fmt.Sprintf("%s: %s", outcome, strings.Join(abridged(changes), ", ")))
		}
	}
	return lines
}

func (c Cost) words() string {
	text := "Monthly cost: not known"
	switch {
	case c.Before == nil:
	case c.Currency == "":
		text = "Monthly cost: none"
	case *c.Before == *c.After:
		text = fmt.Sprintf("Monthly cost: stays at %.2f %s", *c.Before, c.Currency)
	default:
		text = fmt.Sprintf("Monthly cost: from %.2f to %.2f %s (%+.2f)", *c.Before, *c.After, c.Currency,
			*c.After-*c.Before)
	}
	if len(c.Unpriced) > 0 {
		text += ". There is no price for " + strings.Join(abridged(c.Unpriced), ", ")
	}
	return text + "."
}

func duration(seconds float64) string {
	if seconds < 2*time.Minute.Seconds() {
		return fmt.Sprintf("%.0f s", seconds)
	}
	return fmt.Sprintf("%.0f min", seconds/time.Minute.Seconds())
}

// rowsOf groups the effects that differ only in their object, and in the instance that caused them.
func rowsOf(effects []Effect) []row {
	type likeness struct {
		kind              Kind
		noun, gist, cause string
		ends              bool
	}
	var order []likeness
	groups := map[likeness][]Effect{}
	for _, e := range effects {
		key := likeness{e.Kind, e.noun, e.gist, given.Target(e.Address).Block(), e.Seconds != nil}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], e)
	}
	return lists.Each(order, func(key likeness) row { return rowOf(groups[key]) })
}

func rowOf(group []Effect) row {
	first := group[0]
	r := row{Kind: string(first.Kind), What: first.Object + ": " + first.Detail, Cause: first.Address}
	objects := unique(lists.Each(group, func(e Effect) string { return e.Object }))
	switch {
	case len(objects) > 1:
		r.What = fmt.Sprintf("%s and %d more like it: %s", first.Object, len(objects)-1, first.gist)
		r.Cause = given.Target(first.Address).Block()
	case len(group) > 1:
		r.What = first.Object + ": " + strings.Join(
			unique(lists.Each(group, func(e Effect) string { return e.Detail })), "; ")
	}
	switch {
	case first.Seconds != nil:
		longest := slices.MaxFunc(group, func(a, b Effect) int { return cmp.Compare(*a.Seconds, *b.Seconds) })
		if *longest.Seconds > 0 {
			r.What += " for about " + duration(*longest.Seconds)
		} else if first.Kind == Exposure {
			r.What += " for a moment"
		}
	case first.Kind == Downtime:
		r.What += " for good"
	}
	return r
}
