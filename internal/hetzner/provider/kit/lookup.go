package kit

import (
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// The arguments that many data sources have.
var (
	WithSelector = tfkit.String("A label selector, such as `env=prod`.").Optional()
	OldSelector  = WithSelector.Deprecated("Use with_selector.")
	WithStatus   = tfkit.List("Only objects with one of these statuses.", tfkit.String("")).Optional()
	MostRecent   = tfkit.Bool("Prefer the newest of several matches.").Optional()
)

// filters maps the arguments of data sources to the API's query parameters.
var filters = map[string]string{
	"selector": "label_selector", "with_selector": "label_selector", "with_status": "status",
	"with_architecture": "architecture", "include_deprecated": "include_deprecated",
}

// Lookups describes the two data sources of a kind: one object, and a list.
type Lookups[T any] struct {
	Kind[T]
	// Name is the single one's. The list's is Plural, as is its attribute unless Listed says otherwise.
	Name, Plural, Listed string
	// Item is an object's attributes.
	Item tfkit.Schema
	// Keys identify one object. Besides id and name, each is an API filter or has a Match.
	Keys  []string
	Match map[string]func(live *T, value string) bool
	// One and Many are further arguments, or attributes that differ from Item's.
	One, Many tfkit.Schema
	// Plain gives the list the bare type that the plugin SDK gives it.
	Plain bool
	// Static marks a catalogue, which has no labels and is read once.
	Static bool
	// Within returns the collection, for objects that live in another.
	Within func(*cloud.Client, tfkit.Object) *cloud.Collection[T]
	// Narrow amends the query for one object, and Extend the list's result.
	Narrow func(config tfkit.Object, query url.Values)
	Extend func(all []*T) tfkit.Object
}

// DataSources returns the two declarations.
func (l Lookups[T]) DataSources() []DataSource {
	item := l.Item.Computed().With(tfkit.Schema{"id": NumberID})
	l.Keys = append([]string{"id", "name"}, l.Keys...)
	if l.Listed == "" {
		l.Listed = l.Plural
	}
	list := tfkit.List("The objects found.", tfkit.Nested("", item))
	if l.Plain {
		list = list.Plain()
	}
	one, many := item.Searchable(l.Keys...), tfkit.Schema{
		"id": tfkit.String("A digest of the ids found.").OptionalComputed(), l.Listed: list,
	}
	if !l.Static {
		one["with_selector"], many["with_selector"] = WithSelector, WithSelector
	}
	noun := strings.ReplaceAll(l.Name, "_", " ")
	return []DataSource{
		{Name: l.Name, Doc: "Finds one " + noun + ".", Schema: one.With(l.One), Read: l.readOne},
		{Name: l.Plural, Doc: "Lists each " + noun + " that matches.", Schema: many.With(l.Many), Read: l.readMany},
	}
}

func (l Lookups[T]) collection(c *cloud.Client, config tfkit.Object) *cloud.Collection[T] {
	if l.Within != nil {
		return l.Within(c, config)
	}
	return l.Collection(c)
}

// QueryOf turns a data source's arguments into the API's filters.
func QueryOf(config tfkit.Object) url.Values {
	query := url.Values{}
	for argument, parameter := range filters {
		switch value := config[argument].(type) {
		case []any:
			query[parameter] = slices.Sorted(slices.Values(config.Strings(argument)))
		case string, bool:
			if config.Has(argument) {
				query.Set(parameter, fmt.Sprint(value))
			}
		}
	}
	return query
}

func (l Lookups[T]) list(ctx context.Context, c *cloud.Client, config tfkit.Object, query url.Values) ([]*T, error) {
	if l.Static {
		return l.collection(c, config).Catalogue(ctx, query)
	}
	all, err := l.collection(c, config).List(ctx, query)
	slices.SortStableFunc(all, func(a, b *T) int {
		x, y := cloud.HeaderOf(a), cloud.HeaderOf(b)
		if config["most_recent"] == true {
			return cmp.Or(y.Created.Compare(x.Created), cmp.Compare(y.ID, x.ID))
		}
		return cmp.Compare(x.ID, y.ID)
	})
	return all, err
}

func (l Lookups[T]) readOne(ctx context.Context, c *cloud.Client, config tfkit.Object) (tfkit.Object, error) {
	collection, query := l.collection(c, config), QueryOf(config)
	if config.Has("id") {
		return l.Shown(collection.Find(ctx, config.Int("id")))
	}
	var asked []string
	for _, key := range l.Keys {
		if config.Has(key) {
			if asked = append(asked, fmt.Sprintf("%s %q", key, config.String(key))); l.Match[key] == nil {
				query.Set(key, config.String(key))
			}
		}
	}
	if selector := query.Get("label_selector"); selector != "" {
		asked = append(asked, fmt.Sprintf("label selector %q", selector))
	}
	if len(asked) == 0 {
		ways := l.Keys
		if !l.Static {
			ways = append(slices.Clip(ways), "with_selector")
		}
		return nil,
			fmt.Errorf("nothing says which %s to find: set one of %s", collection.Noun, strings.Join(ways, ", "))
	}
	if l.Narrow != nil {
		l.Narrow(config, query)
	}
	found, err := l.list(ctx, c, config, query)
	if err != nil {
		return nil, err
	}
	for key, matches := range l.Match {
		if config.Has(key) {
			found = slices.DeleteFunc(slices.Clone(found), func(live *T) bool {
				return !matches(live, config.String(key))
			})
		}
	}
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("no %s found with %s (not found)", collection.Noun, strings.Join(asked, " and "))
	case len(found) > 1 && config["most_recent"] != true:
		return nil,
			fmt.Errorf("more than one %s found with %s (%d of them): narrow the search", collection.Noun,
				strings.Join(asked, " and "), len(found))
	}
	return l.Show(found[0]), nil
}

func (l Lookups[T]) readMany(ctx context.Context, c *cloud.Client, config tfkit.Object) (tfkit.Object, error) {
	all, err := l.list(ctx, c, config, QueryOf(config))
	if err != nil {
		return nil, err
	}
	result := tfkit.Object{l.Listed: lists.Each(all, l.Show), "id": Digest(IDsOf(all))}
	if l.Extend != nil {
		result = result.With(l.Extend(all))
	}
	if config["id"] != nil {
		return result.Without("id"), nil
	}
	return result, nil
}

// IDsOf returns the objects' ids, as text.
func IDsOf[T any](all []*T) []string {
	return lists.Each(all, func(live *T) string { return Text(cloud.HeaderOf(live).ID) })
}

// NamesOf returns the objects' names.
func NamesOf[T any](all []*T) []string {
	return lists.Each(all, func(live *T) string { return cloud.HeaderOf(live).Name })
}

// Digest is a list's id, as the official provider forms it.
func Digest(ids []string) string {
	sum := sha1.Sum([]byte(strings.Join(ids, "")))
	return hex.EncodeToString(sum[:])
}
