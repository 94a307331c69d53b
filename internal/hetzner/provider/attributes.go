package provider

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"github.com/settle/settle/internal/tfkit"
)

var (
	textID     = tfkit.String("The object's id.")
	numberID   = tfkit.Int("The object's id.")
	uniqueName = tfkit.String("A name that is unique in the project.").Required().Check(tfkit.NotBlank, tfkit.Length(1, 128))
	labels     = tfkit.Map("Labels, by key.", tfkit.String("")).Default(map[string]string{}).Check(validLabels)
	protection = tfkit.Bool("Whether the API refuses to delete the object. Settle never lifts this by itself.").Default(false)
	location   = tfkit.String("The location's name, such as `fsn1`, or its id.").
			OptionalComputed().Replaces().Same(strings.EqualFold)
	datacenter = tfkit.String("A former datacenter, such as `fsn1-dc14`. It stands for its location.").OptionalComputed().Local().Unreadable().
			Deprecated("Hetzner has removed datacenters from the API. Use location: for fsn1-dc14, that is fsn1. The change replaces nothing.")
	description = tfkit.String("A note.").Optional()
	address     = tfkit.String("").Same(tfkit.SameIP).Check(tfkit.IsIP)
)

// parent is the id of the object that a resource belongs to.
func parent(doc string) tfkit.Attr { return tfkit.Int(doc).Required().Replaces() }

// cidr is a range that may be written with host bits.
func cidr(doc string) tfkit.Attr {
	return tfkit.String(doc).Required().Replaces().Same(tfkit.SameRange).Check(tfkit.IsRange, tfkit.Text(adviseOnHostBits))
}

func adviseOnHostBits(text string) error {
	if prefix, err := netip.ParsePrefix(text); err == nil && prefix != prefix.Masked() {
		return tfkit.Advice("has host bits set, and stands for " + prefix.Masked().String())
	}
	return nil
}

// rangeOf returns a range as the API spells it.
func rangeOf(o object, name string) netip.Prefix {
	prefix, _ := tfkit.ParseRange(o.String(name)) // The schema has checked it; unknown gives the zero range.
	return prefix
}

var (
	labelKey   = regexp.MustCompile(`^([a-zA-Z0-9]([a-zA-Z0-9._-]{0,251}[a-zA-Z0-9])?/)?[a-zA-Z0-9]([a-zA-Z0-9._-]{0,61}[a-zA-Z0-9])?$`)
	labelValue = regexp.MustCompile(`^([a-zA-Z0-9]([a-zA-Z0-9._-]{0,61}[a-zA-Z0-9])?)?$`)
)

func validLabels(value any) error {
	const rule = "must have at most 63 letters, digits, dots, dashes and underscores, with a letter or digit at each end"
	var wrong []error
	for key, text := range (object{"labels": value}).StringMap("labels") {
		if !labelKey.MatchString(key) {
			wrong = append(wrong, fmt.Errorf("has the label key %q, which %s", key, rule))
		} else if !labelValue.MatchString(text) {
			wrong = append(wrong, fmt.Errorf("has the label value %q, which %s", text, rule))
		}
	}
	return errors.Join(wrong...)
}

// exactlyOne fails the plan unless one of the arguments is set, and reports whether it is so.
func exactlyOne(change *tfkit.Change, names ...string) bool {
	set, unknown := 0, 0
	for _, name := range names {
		if !change.Config.Known(name) {
			unknown++
		} else if change.Config.Has(name) {
			set++
		}
	}
	if set > 1 || set+unknown == 0 {
		change.Fail(names[0], "Invalid attribute combination", "Exactly one of %s must be set.", strings.Join(names, ", "))
	}
	return !change.Failed()
}
