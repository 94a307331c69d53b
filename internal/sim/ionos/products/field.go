package products

import (
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

type trait uint

const (
	required  trait = 1 << iota
	fixed           // cannot change
	rising          // a size or a version that cannot fall
	readOnly        // set by the cloud, ignored in writes
	secret          // stored as a digest, never returned
	hidden          // never returned
	nullable        // null clears it in a PATCH
	growing         // a choice to which the live API may have added
	blankable       // "" counts as left out, which is what the official provider means by it [tests]
)

// field describes one property.
type field struct {
	name     string
	traits   trait
	fallback any
	// pick, if set, lets the cloud choose what a create leaves out.
	pick func(Scope) any
	// expected says in words what read takes. read returns the value to store.
	expected string
	read     func(sent any) (value any, valid bool)
	fields   []field // of an object
	element  *field  // of a list
}

func (f field) with(traits trait) field { f.traits |= traits; return f }
func (f field) must() field             { return f.with(required) }
func (f field) or(value any) field      { f.fallback = value; return f }
func (f field) is(traits trait) bool    { return f.traits&traits != 0 }

func (f field) picked(pick func(Scope) any) field { f.pick = pick; return f }

// normalised takes values of one type, and stores what normalise makes of them.
func normalised[T any](name, expected string, normalise func(T) (T, bool)) field {
	return field{name: name, expected: expected, read: func(sent any) (any, bool) {
		if value, ok := sent.(T); ok {
			return normalise(value)
		}
		return nil, false
	}}
}

func valid[T any](name, expected string, test func(T) bool) field {
	return normalised(name, expected, func(value T) (T, bool) { return value, test(value) })
}

func anything[T any](T) bool { return true }

func text(name string) field   { return valid(name, "a string", anything[string]) }
func flag(name string) field   { return valid(name, "a boolean", anything[bool]) }
func amount(name string) field { return valid(name, "a number", anything[float64]) }
func output(name string) field { return field{name: name, traits: readOnly} }

func matching(name, pattern string) field {
	return valid(name, "a string matching "+pattern, regexp.MustCompile("^(?s:"+pattern+")$").MatchString)
}

// title is a name that may not be empty.
func title(name string) field { return matching(name, ".+").must() }

// label is a name of the form that Kafka and the newer database APIs want. [sdk]
func label(name string) field { return matching(name, `[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?`).must() }

func number(name string, least, most float64) field {
	return valid(name, "a whole number from "+wire.Text(least)+" to "+wire.Text(most), func(n float64) bool {
		return n == math.Trunc(n) && n >= least && n <= most
	})
}

func atLeast(name string, least float64) field { return number(name, least, math.MaxInt32) }
func port(name string) field                   { return number(name, 1, 65535) }

func multiple(name string, of, least float64) field {
	return valid(name, "a multiple of "+wire.Text(of)+", at least "+wire.Text(least), func(n float64) bool {
		return n >= least && n <= math.MaxInt32 && math.Mod(n, of) == 0
	})
}

func choice(name string, options ...string) field {
	return valid(name, "one of ["+strings.Join(options, ", ")+"]", func(sent string) bool {
		return slices.Contains(options, sent)
	})
}

// cidr takes an address with a prefix length, outside the ranges that the product keeps for itself.
func cidr(name string, reserved ...string) field {
	expected := "an address with a prefix length"
	if len(reserved) > 0 {
		expected += ", outside " + strings.Join(reserved, " and ")
	}
	return valid(name, expected, func(sent string) bool {
		prefix, err := netip.ParsePrefix(sent)
		return err == nil && !slices.ContainsFunc(reserved, func(r string) bool {
			return wire.Range(r).Contains(prefix.Addr())
		})
	})
}

// address takes an IP address, and shortens one of version 6. [assumed]
func address(name string) field {
	return normalised(name, "an IP address", func(sent string) (string, bool) {
		ip, err := netip.ParseAddr(sent)
		return ip.String(), err == nil
	})
}

var domainPattern = regexp.MustCompile(`^(\*\.)?([a-z0-9_]([a-z0-9_-]{0,61}[a-z0-9])?\.)+[a-z0-9-]{2,63}\.?$`)

// domain takes a DNS name, and stores it in lower case. [assumed]
func domain(name string) field {
	return normalised(name, "a domain name", func(sent string) (string, bool) {
		return strings.ToLower(sent), len(sent) <= 253 && domainPattern.MatchString(strings.ToLower(sent))
	})
}

func instant(name string) field {
	return normalised(name, "a time such as 2030-01-02T03:04:05Z", func(sent string) (string, bool) {
		t, err := time.Parse(time.RFC3339, sent)
		return kernel.Stamp(t), err == nil
	})
}

// timeOfDay takes a time with or without a zone, and stores it in UTC with the given suffix. [live]
func timeOfDay(name, suffix string) field {
	return normalised(name, "a time of day such as 16:30:59", func(sent string) (string, bool) {
		t, err := time.Parse(time.TimeOnly, sent)
		if err != nil {
			t, err = time.Parse("15:04:05Z07:00", sent)
		}
		return t.UTC().Format(time.TimeOnly) + suffix, err == nil
	})
}

func record(name string, fields ...field) field {
	f := valid(name, "an object", anything[object])
	f.fields = fields
	return f
}

const many = 1000

// listOf is a list with the name of its element.
func listOf(element field, least, most int) field {
	f := valid(element.name, "a list of "+wire.Text(least)+" to "+wire.Text(most)+" items", func(items []any) bool {
		return len(items) >= least && len(items) <= most && !slices.Contains(items, nil)
	})
	f.element = &element
	return f
}

var weekdays = []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}

func (s Scope) anyDay() string { return weekdays[s.Rand.IntN(len(weekdays))] }

func (s Scope) anyTime() string {
	return time.Unix(s.Rand.Int64N(24*60*60), 0).UTC().Format(time.TimeOnly)
}

// maintenanceWindow is chosen by the API if it is left out. [assumed]
func maintenanceWindow() field {
	return record("maintenanceWindow", timeOfDay("time", "").must(), choice("dayOfTheWeek", weekdays...).must()).
		picked(func(s Scope) any { return object{"time": s.anyTime(), "dayOfTheWeek": s.anyDay()} })
}
