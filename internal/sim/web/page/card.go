package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// card is a server, a balancer or another object, as it appears in one area.
type card struct {
	Key, Kind, Name, Status, Tone string
	// Chips are always in sight, and Facts once the card is opened.
	Chips []string
	Facts []fact
}

type fact struct{ Name, Value string }

func (s sheet) card(o kernel.Object) card {
	c := card{Key: s.keyOf(o), Kind: words(o.Kind), Name: title(o), Status: o.Status, Tone: toneOf(o)}
	c.Facts = []fact{{"id", o.ID}}
	for i, part := range s.withParts(o) {
		c.Chips = append(c.Chips, part.Addresses...)
		if i > 0 {
			c.Facts = append(c.Facts, fact{words(part.Kind), summary(part)})
		}
	}
	// What has an address shows by that, and other parts by their number: a bucket's objects, a cluster's users.
	c.Chips = append(c.Chips, countsByKind(lists.Where(s.children[refOf(o)], func(part kernel.Object) bool {
		return len(part.Addresses) == 0
	}))...)
	linked := map[string][]string{}
	for _, other := range s.neighbours[refOf(o)] {
		if !isAccessory(other.Kind) {
			linked[other.Kind] = append(linked[other.Kind], title(other))
			continue
		}
		linked[other.Kind] = append(linked[other.Kind], summary(other))
		c.Chips = append(c.Chips, lists.Without(other.Addresses, c.Chips...)...)
		if len(other.Addresses) == 0 {
			c.Chips = append(c.Chips, words(other.Kind)+" "+title(other))
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(linked)) {
		c.Facts = append(c.Facts, fact{words(kind), strings.Join(linked[kind], ", ")})
	}
	c.Facts = append(c.Facts, lists.Where(settingsOf(o), func(f fact) bool {
		return linked[strings.TrimSuffix(f.Name, "s")] == nil
	})...)
	return c
}

// settingsOf lists an object's settings and labels. Its name is in sight already.
func settingsOf(o kernel.Object) (facts []fact) {
	for _, name := range lists.Without(slices.Sorted(maps.Keys(o.Settings)), "name") {
		facts = append(facts, fact{name, o.Settings[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(o.Labels)) {
		facts = append(facts, fact{"label " + name, o.Labels[name]})
	}
	return facts
}

// summary is one line for an object that has no card of its own.
func summary(o kernel.Object) string {
	settings := lists.Each(settingsOf(o), func(f fact) string { return f.Name + ": " + f.Value })
	if len(settings) == 0 {
		return title(o)
	}
	return title(o) + " (" + strings.Join(settings, "; ") + ")"
}

// toneOf groups the clouds' statuses for the eye.
func toneOf(o kernel.Object) string {
	switch {
	case o.Status == "":
		return "plain"
	case o.Status == "off" || o.Status == "inactive" ||
		o.Status == "available" && cmp.Or(o.Settings["vmState"], "RUNNING") != "RUNNING":
		return "off"
	case slices.Contains([]string{"running", "available", "active", "ok", "completed"}, o.Status):
		return "good"
	case strings.Contains(o.Status, "fail"):
		return "bad"
	default:
		return "busy"
	}
}
