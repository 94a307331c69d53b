// Package validate checks single fields of a request, and refuses them in the API's words.
package validate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

// OneOf wants one of some words.
func OneOf(field, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return refuse.InvalidField("Must be one of: "+strings.Join(allowed, ", ")+".", field)
	}
	return nil
}

// Between wants a number in a range, both ends included.
func Between(field string, value, least, most int) error {
	if value < least || value > most {
		return refuse.InvalidField("Must be between "+strconv.Itoa(least)+" and "+strconv.Itoa(most)+".", field)
	}
	return nil
}

// Length is [Between] for the characters of a text.
func Length(field, value string, least, most int) error {
	if n := utf8.RuneCountInString(value); n < least || n > most {
		return refuse.InvalidField("Length must be between "+strconv.Itoa(least)+" and "+strconv.Itoa(most)+".", field)
	}
	return nil
}

var dnsLabel = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$`)

// IsHostName follows RFC 1123.
func IsHostName(name string) bool {
	return len(name) <= 253 &&
		!slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !dnsLabel.MatchString(part) })
}
