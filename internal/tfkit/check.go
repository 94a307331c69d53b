package tfkit

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/settle/settle/internal/lists"
)

// Check is a rule for one known, non-null value. Its error completes a sentence
// that begins with the attribute and its value: "must be ...".
type Check func(value any) error

// Advice is an error of a [Check] that only warns.
type Advice string

func (a Advice) Error() string { return string(a) }

// Text makes a rule for strings.
func Text(check func(string) error) Check {
	return func(value any) error { return check(toString(value)) }
}

// OneOf allows exactly these texts.
func OneOf(choices ...string) Check {
	return oneOf(choices, func(a, b string) bool { return a == b })
}

// OneOfFold allows these texts in any letter case.
func OneOfFold(choices ...string) Check { return oneOf(choices, strings.EqualFold) }

func oneOf(choices []string, equal func(a, b string) bool) Check {
	return Text(func(text string) error {
		if slices.ContainsFunc(choices, func(choice string) bool { return equal(choice, text) }) {
			return nil
		}
		return fmt.Errorf("must be one of: %s", strings.Join(lists.Each(choices, strconv.Quote), ", "))
	})
}

// OrEmpty lets "" and 0 pass a rule, for arguments where they stand for unset.
func OrEmpty(check Check) Check {
	return func(value any) error {
		if isEmpty(value) {
			return nil
		}
		return check(value)
	}
}

// Between allows whole numbers in a range.
func Between(least, most int64) Check {
	return func(value any) error {
		if number := toInt(value); number < least || number > most {
			return fmt.Errorf("must be between %d and %d", least, most)
		}
		return nil
	}
}

// Length allows texts of so many characters.
func Length(least, most int) Check {
	return Text(func(text string) error {
		if length := len([]rune(text)); length < least || length > most {
			return fmt.Errorf("must have %d to %d characters, not %d", least, most, length)
		}
		return nil
	})
}

// Matching allows texts that match a pattern, which the rule describes: "must be ...".
func Matching(pattern, rule string) Check {
	// Lazily, since every command of the binary would otherwise pay for all patterns.
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return Text(func(text string) error {
		if !compiled().MatchString(text) {
			return errors.New(rule)
		}
		return nil
	})
}

// NotBlank refuses a text of nothing but white space.
func NotBlank(value any) error {
	if strings.TrimSpace(toString(value)) == "" {
		return errors.New("must not be empty")
	}
	return nil
}

// IsIP allows an IPv4 or IPv6 address.
func IsIP(value any) error {
	if address, err := netip.ParseAddr(toString(value)); err != nil || address.Zone() != "" {
		return errors.New("must be an IP address")
	}
	return nil
}

// IsRange allows a range in CIDR form, with or without host bits.
func IsRange(value any) error {
	if _, err := netip.ParsePrefix(toString(value)); err != nil {
		return errors.New("must be an IP range in CIDR form, such as 10.0.0.0/24")
	}
	return nil
}

// IsDuration allows a duration of more than nothing.
func IsDuration(value any) error {
	if d, err := time.ParseDuration(strings.TrimSpace(toString(value))); err != nil || d <= 0 {
		return errors.New(`must be a duration such as "90s", "30m" or "2h"`)
	}
	return nil
}

// check applies the rules of every attribute that differs from the prior state.
// An object that the cloud already holds must not be stranded by a new rule.
func (s Schema) check(r Report, prior, config Object) {
	for _, name := range s.names() {
		if prior == nil || !s[name].identical(prior[name], config[name]) {
			s[name].check(r, name, name, true, config[name])
		}
	}
}

// check reports at place, which stops growing inside a set, under the full name.
func (a Attr) check(r Report, place, name string, precise bool, value any) {
	if value == nil || value == Unknown {
		return
	}
	for _, rule := range a.checks {
		if isKnown(value) {
			a.reportRule(r, place, name, value, rule(value))
		}
	}
	deeper := func(step string, precise bool) string {
		if precise {
			return place + "." + step
		}
		return place
	}
	for _, field := range a.fields.names() {
		a.fields[field].check(r, deeper(field, precise), name+"."+field, precise, toObject(value)[field])
	}
	for i, member := range items(value) {
		indexed := precise && a.kind == listKind
		a.elem.check(r, deeper(strconv.Itoa(i), indexed), name, indexed, member)
	}
}

func (a Attr) reportRule(r Report, place, name string, value any, err error) {
	if err == nil {
		return
	}
	const mostShown = 100
	subject := name
	if shown := a.show(value); !a.sensitive && a.store == nil && len(shown) <= mostShown {
		subject += " = " + shown
	}
	if errors.As(err, new(Advice)) {
		r.Warn(place, "Check the value of "+name, "%s %v.", subject, err)
		return
	}
	r.Fail(place, "Invalid value for "+name, "%s %v.", subject, err)
}

// checkShape reports collections with too few or too many members.
func (s Schema) checkShape(r Report, place string, config Object) {
	for _, name := range s.names() {
		a, at := s[name], place
		if at == "" {
			at = name
		}
		if count := len(items(config[name])); a.isSequence() && config[name] != nil && config[name] != Unknown {
			if count < a.leastItems {
				r.Fail(at, "Too few of "+name, "At least %d of %s must be given, not %d.", a.leastItems, name, count)
			}
			if a.mostItems > 0 && count > a.mostItems && (a.kind == listKind || isKnown(config[name])) {
				r.Fail(at, "Too many of "+name, "At most %d of %s can be given, not %d.", a.mostItems, name, count)
			}
		}
		if a.holdsObjects() {
			for _, member := range config.Objects(name) {
				a.elem.fields.checkShape(r, at, member)
			}
		}
	}
}
