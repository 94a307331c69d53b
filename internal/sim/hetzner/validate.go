package hetzner

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

func repeats[T comparable](items []T) bool {
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		seen[item] = true
	}
	return len(seen) < len(items)
}

func oneOf(field, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return invalidField("Must be one of: "+strings.Join(allowed, ", ")+".", field)
	}
	return nil
}

func between(field string, value, least, most int) error {
	if value < least || value > most {
		return invalidField("Must be between "+strconv.Itoa(least)+" and "+strconv.Itoa(most)+".", field)
	}
	return nil
}

func lengthBetween(field, value string, least, most int) error {
	if n := utf8.RuneCountInString(value); n < least || n > most {
		return invalidField("Length must be between "+strconv.Itoa(least)+" and "+strconv.Itoa(most)+".", field)
	}
	return nil
}

var dnsLabel = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$`)

// isHostName follows RFC 1123.
func isHostName(name string) bool {
	return len(name) <= 253 && !slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !dnsLabel.MatchString(part) })
}

// lazyPattern is for long counted repeats, which would slow every start of the binary.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
