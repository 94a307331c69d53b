package pure

import (
	"context"
	"fmt"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine/standin/plugin"
)

func timeProvider(scale Scale) plugin.Provider {
	moment := attributes{"id": text, "triggers": optional(textMap)}
	for name := range fieldsOf(time.Time{}) {
		moment[name] = number.updates()
	}
	offset := moment.with(attributes{"base_rfc3339": text.settable(), "rfc3339": text.updates()})
	rotating := moment.with(attributes{"rfc3339": text.settable(), "rotation_rfc3339": text.settable().updates()})
	for _, unit := range []string{"years", "months", "days", "hours", "minutes", "seconds"} {
		offset["offset_"+unit], rotating["rotation_"+unit] = optional(cty.Number).
			updates(), optional(
			cty.Number).updates()
	}
	delete(rotating, "rotation_seconds")
	return plugin.Provider{
		Resources: map[string]plugin.Resource{
			"time_static": computation{
				attributes: moment.with(attributes{"rfc3339": text.settable()}),
				compute:    timeStatic,
			}.resource(),
			"time_offset":   computation{attributes: offset, compute: timeOffset}.resource(),
			"time_rotating": computation{attributes: rotating, compute: timeRotating}.resource(),
			"time_sleep":    timeSleep(scale).resource(),
		},
		Functions: timeFunctions(),
	}
}

func timeSleep(scale Scale) computation {
	sleep := func(ctx context.Context, o object, name string) error {
		if !o.has(name) {
			return nil
		}
		duration, err := time.ParseDuration(o.text(name))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		select {
		case <-time.After(scale(duration)):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return computation{
		attributes: attributes{
			"id": text, "triggers": optional(textMap),
			"create_duration": optionalText.updates(), "destroy_duration": optionalText.updates(),
		},
		compute: func(ctx context.Context, o object) (results, error) {
			err := sleep(ctx, o, "create_duration")
			return results{"id": stamp(time.Now().UTC())}, err
		},
		destroy: func(ctx context.Context, o object) error { return sleep(ctx, o, "destroy_duration") },
	}
}

func stamp(t time.Time) string { return t.Format(time.RFC3339) }

// momentOf is the time in an argument, or else now.
func momentOf(o object, name string) (time.Time, error) {
	if !o.has(name) {
		return time.Now().UTC(), nil
	}
	return time.Parse(time.RFC3339, o.text(name))
}

// shifted adds the arguments that have a prefix, such as offset_days.
func shifted(t time.Time, o object, prefix string) time.Time {
	by := func(unit string) int { return o.number(prefix + unit) }
	seconds := by("hours")*3600 + by("minutes")*60 + by("seconds")
	return t.AddDate(by("years"), by("months"), by("days")).Add(time.Duration(seconds) * time.Second)
}

func fieldsOf(t time.Time) results {
	return results{
		"year": t.Year(), "month": int(t.Month()), "day": t.Day(),
		"hour": t.Hour(), "minute": t.Minute(), "second": t.Second(), "unix": t.Unix(),
	}
}

func timeStatic(_ context.Context, o object) (results, error) {
	t, err := momentOf(o, "rfc3339")
	computed := fieldsOf(t)
	computed["id"], computed["rfc3339"] = stamp(t), stamp(t)
	return computed, err
}

func timeOffset(_ context.Context, o object) (results, error) {
	base, err := momentOf(o, "base_rfc3339")
	t := shifted(base, o, "offset_")
	computed := fieldsOf(t)
	computed["id"], computed["base_rfc3339"], computed["rfc3339"] = stamp(base), stamp(base), stamp(t)
	return computed, err
}

// timeRotating never comes due: a run is shorter than any rotation.
func timeRotating(_ context.Context, o object) (results, error) {
	base, err := momentOf(o, "rfc3339")
	t := shifted(base, o, "rotation_")
	if err == nil && o.has("rotation_rfc3339") {
		t, err = momentOf(o, "rotation_rfc3339")
	}
	computed := fieldsOf(t)
	computed["id"], computed["rfc3339"], computed["rotation_rfc3339"] = stamp(base), stamp(base), stamp(t)
	return computed, err
}

func timeFunctions() map[string]plugin.Function {
	return map[string]plugin.Function{
		"rfc3339_parse": parser(cty.String, func(o object) (results, error) {
			t, err := momentOf(o, "argument")
			return calendarOf(t), err
		}),
		"unix_timestamp_parse": parser(cty.Number, func(o object) (results, error) {
			t := time.Unix(get[int64](o, "argument"), 0).UTC()
			fields := calendarOf(t)
			delete(fields, "unix")
			fields["rfc3339"] = stamp(t)
			return fields, nil
		}),
		"duration_parse": parser(cty.String, func(o object) (results, error) {
			d, err := time.ParseDuration(o.text("argument"))
			return results{
				"hours": d.Hours(), "minutes": d.Minutes(), "seconds": d.Seconds(),
				"milliseconds": d.Milliseconds(), "microseconds": d.Microseconds(), "nanoseconds": d.Nanoseconds(),
			}, err
		}),
	}
}

func calendarOf(t time.Time) results {
	fields := fieldsOf(t)
	fields["iso_year"], fields["iso_week"] = t.ISOWeek()
	fields["year_day"], fields["month_name"] = t.YearDay(), t.Month().String()
	fields["weekday"], fields["weekday_name"] = int(t.Weekday()), t.Weekday().String()
	return fields
}

// parser is a function from one argument to an object.
func parser(takes cty.Type, parse func(object) (results, error)) plugin.Function {
	sample, _ := parse(object{}) // Only its attributes' types matter.
	return plugin.Function{
		Signature: &tfjson.FunctionSignature{
			Parameters: []*tfjson.FunctionParameter{{Name: "argument", Type: takes}}, ReturnType: sample.value().Type(),
		},
		Call: func(_ context.Context, arguments []cty.Value) (cty.Value, error) {
			parsed, err := parse(object{"argument": arguments[0]})
			return parsed.value(), err
		},
	}
}
