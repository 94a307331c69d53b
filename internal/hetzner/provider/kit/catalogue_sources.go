package kit

import (
	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// EntrySchema is what every entry of a catalogue has.
var EntrySchema = tfkit.Schema{"name": tfkit.String("Its name."), "description": tfkit.String("What it is.")}

// DeprecationSchema is what an entry has that can be deprecated.
var DeprecationSchema = tfkit.Schema{
	"is_deprecated":         tfkit.Bool("Whether it is deprecated."),
	"deprecation_announced": tfkit.String("When its deprecation was announced."),
	"unavailable_after":     tfkit.String("From when it cannot be ordered."),
}

// ShowDeprecation maps to [DeprecationSchema].
func ShowDeprecation(deprecation *schema.DeprecationInfo) tfkit.Object {
	dates := cloud.Value(deprecation)
	return tfkit.Object{
		"is_deprecated":         deprecation != nil,
		"deprecation_announced": dates.Announced,
		"unavailable_after":     dates.UnavailableAfter,
	}
}

// ShowDeprecationOrNull leaves absent dates null, as the official provider's newer data sources do.
func ShowDeprecationOrNull(deprecation *schema.DeprecationInfo) tfkit.Object {
	if deprecation == nil {
		return tfkit.Object{"is_deprecated": false}
	}
	return ShowDeprecation(deprecation)
}

// WithColumns adds the older attributes that list one field of every entry.
func WithColumns[T any](l Lookups[T]) Lookups[T] {
	column := tfkit.List("One field of each entry.", tfkit.String("")).Deprecated("Use " + l.Plural + ".")
	l.Static, l.Many = true, tfkit.Schema{l.Name + "_ids": column, "names": column, "descriptions": column}
	l.Extend = func(all []*T) tfkit.Object {
		return tfkit.Object{
			l.Name + "_ids": IDsOf(all), "names": NamesOf(all),
			"descriptions": lists.Each(all, func(entry *T) any { return l.Attributes(entry)["description"] }),
		}
	}
	return l
}
