package kit

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/settle/settle/internal/tfkit"
)

// The attributes that many resources have.
var (
	TextID     = tfkit.String("The object's id.")
	NumberID   = tfkit.Int("The object's id.")
	UniqueName = tfkit.String("A name that is unique in the project.").
			Required().Check(tfkit.NotBlank, tfkit.Length(1, 128))
	Labels     = tfkit.Map("Labels, by key.", tfkit.String("")).Default(map[string]string{}).Check(validLabels)
	Protection = tfkit.Bool("Whether the API refuses to delete the object. Settle never lifts this by itself.").
			Default(false)
	Location = tfkit.String("The location's name, such as `fsn1`, or its id.").
			OptionalComputed().Replaces().Same(strings.EqualFold)
	Datacenter = tfkit.String("A former datacenter, such as `fsn1-dc14`. It stands for its location.").
			OptionalComputed().Local().Unreadable().
			Deprecated("Hetzner has removed datacenters from the API. Use location: for fsn1-dc14, that is fsn1. " +
			"The change replaces nothing.")
	Description = tfkit.String("A note.").Optional()
	Address     = tfkit.String("").Same(tfkit.SameIP).Check(tfkit.IsIP)
)

// IsPort checks a port's number.
var IsPort = tfkit.Between(1, 65535)

// Parent is the id of the object that a resource belongs to.
func Parent(doc, resourceType string) tfkit.Attr {
	return tfkit.Int(doc).Required().Replaces().RefersTo(resourceType)
}

// CIDR is a range that may be written with host bits.
func CIDR(doc string) tfkit.Attr {
	return tfkit.String(doc).
		Required().Replaces().Same(tfkit.SameRange).Check(tfkit.IsRange, tfkit.Text(adviseOnHostBits))
}

func adviseOnHostBits(text string) error {
	if prefix, err := netip.ParsePrefix(text); err == nil && prefix != prefix.Masked() {
		return tfkit.Advice("has host bits set, and stands for " + prefix.Masked().String())
	}
	return nil
}

// RangeOf returns a range as the API spells it.
func RangeOf(o tfkit.Object, name string) netip.Prefix {
	prefix, _ := tfkit.ParseRange(o.String(name)) // The schema has checked it; unknown gives the zero range.
	return prefix
}

var (
	labelKey = regexp.MustCompile(
		`^([a-zA-Z0-9]([a-zA-Z0-9._-]{0,251}[a-zA-Z0-9])?/)?[a-zA-Z0-9]([a-zA-Z0-9._-]{0,61}[a-zA-Z0-9])?$`)
	labelValue = regexp.MustCompile(`^([a-zA-Z0-9]([a-zA-Z0-9._-]{0,61}[a-zA-Z0-9])?)?$`)
)

func validLabels(value any) error {
	const rule = "must have at most 63 letters, digits, dots, dashes and underscores, " +
		"with a letter or digit at each end"
	var wrong []error
	for key, text := range (tfkit.Object{"labels": value}).StringMap("labels") {
		if !labelKey.MatchString(key) {
			wrong = append(wrong, fmt.Errorf("has the label key %q, which %s", key, rule))
		} else if !labelValue.MatchString(text) {
			wrong = append(wrong, fmt.Errorf("has the label value %q, which %s", text, rule))
		}
	}
	return errors.Join(wrong...)
}

// ExactlyOne fails the plan unless one of the arguments is set, and reports whether it is so.
func ExactlyOne(change *tfkit.Change, names ...string) bool {
	set, unknown := 0, 0
	for _, name := range names {
		if !change.Config.Known(name) {
			unknown++
		} else if change.Config.Has(name) {
			set++
		}
	}
	if set > 1 || set+unknown == 0 {
		change.Fail(names[0], "Invalid attribute combination", "Exactly one of %s must be set.",
			strings.Join(names, ", "))
	}
	return !change.Failed()
}

// SameKey compares public SSH keys, less white space and the comment.
func SameKey(a, b string) bool {
	x, y := strings.Fields(tfkit.Clean(a)), strings.Fields(tfkit.Clean(b))
	return len(x) > 1 && len(y) > 1 && x[0] == y[0] && x[1] == y[1]
}

// ValidKey checks a public SSH key.
func ValidKey(key string) error {
	if strings.Contains(key, "PRIVATE KEY") {
		return errors.New("is a private key; give the public one, from the .pub file")
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey([]byte(tfkit.Clean(key))); err != nil {
		// The API may know a format that this parser does not.
		return tfkit.Advice("does not look like an OpenSSH public key")
	}
	return nil
}
