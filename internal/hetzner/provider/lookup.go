package provider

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

var (
	withSelector = tfkit.String("A label selector, such as `env=prod`.").Optional()
	oldSelector  = withSelector.Deprecated("Use with_selector.")
	withStatus   = tfkit.List("Only objects with one of these statuses.", tfkit.String("")).Optional()
	mostRecent   = tfkit.Bool("Prefer the newest of several matches.").Optional()
)

// filters maps the arguments of data sources to the API's query parameters.
var filters = map[string]string{
	"selector": "label_selector", "with_selector": "label_selector", "with_status": "status",
	"with_architecture": "architecture", "include_deprecated": "include_deprecated",
}

// lookups describes the two data sources of a kind: one object, and a list.
type lookups[T any] struct {
	kind[T]
	// name is the single one's. The list's is plural, as is its attribute unless listed says otherwise.
	name, plural, listed string
	// item is an object's attributes.
	item tfkit.Schema
	// keys identify one object. Besides id and name, each is an API filter or has a match.
	keys  []string
	match map[string]func(live *T, value string) bool
	// one and many are further arguments, or attributes that differ from item's.
	one, many tfkit.Schema
	// plain gives the list the bare type that the plugin SDK gives it.
	plain bool
	// static marks a catalogue, which has no labels and is read once.
	static bool
	// within returns the collection, for objects that live in another.
	within func(*cloud.Client, object) *cloud.Collection[T]
	// narrow amends the query for one object, and extend the list's result.
	narrow func(config object, query url.Values)
	extend func(all []*T) object
}

func (l lookups[T]) sources() []dataSource {
	item := l.item.Computed().With(tfkit.Schema{"id": numberID})
	l.keys = append([]string{"id", "name"}, l.keys...)
	if l.listed == "" {
		l.listed = l.plural
	}
	list := tfkit.List("The objects found.", tfkit.Nested("", item))
	if l.plain {
		list = list.Plain()
	}
	one, many := item.Searchable(l.keys...), tfkit.Schema{"id": tfkit.String("A digest of the ids found.").OptionalComputed(), l.listed: list}
	if !l.static {
		one["with_selector"], many["with_selector"] = withSelector, withSelector
	}
	noun := strings.ReplaceAll(l.name, "_", " ")
	return []dataSource{
		{Name: l.name, Doc: "Finds one " + noun + ".", Schema: one.With(l.one), Read: l.readOne},
		{Name: l.plural, Doc: "Lists each " + noun + " that matches.", Schema: many.With(l.many), Read: l.readMany},
	}
}

func (l lookups[T]) collection(c *cloud.Client, config object) *cloud.Collection[T] {
	if l.within != nil {
		return l.within(c, config)
	}
	return l.of(c)
}

func queryOf(config object) url.Values {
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

func (l lookups[T]) list(ctx context.Context, c *cloud.Client, config object, query url.Values) ([]*T, error) {
	if l.static {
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

func (l lookups[T]) readOne(ctx context.Context, c *cloud.Client, config object) (object, error) {
	collection, query := l.collection(c, config), queryOf(config)
	if config.Has("id") {
		return l.shown(collection.Find(ctx, config.Int("id")))
	}
	var asked []string
	for _, key := range l.keys {
		if config.Has(key) {
			if asked = append(asked, fmt.Sprintf("%s %q", key, config.String(key))); l.match[key] == nil {
				query.Set(key, config.String(key))
			}
		}
	}
	if selector := query.Get("label_selector"); selector != "" {
		asked = append(asked, fmt.Sprintf("label selector %q", selector))
	}
	if len(asked) == 0 {
		ways := l.keys
		if !l.static {
			ways = append(slices.Clip(ways), "with_selector")
		}
		return nil, fmt.Errorf("nothing says which %s to find: set one of %s", collection.Noun, strings.Join(ways, ", "))
	}
	if l.narrow != nil {
		l.narrow(config, query)
	}
	found, err := l.list(ctx, c, config, query)
	if err != nil {
		return nil, err
	}
	for key, matches := range l.match {
		if config.Has(key) {
			found = slices.DeleteFunc(slices.Clone(found), func(live *T) bool { return !matches(live, config.String(key)) })
		}
	}
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("no %s found with %s (not found)", collection.Noun, strings.Join(asked, " and "))
	case len(found) > 1 && config["most_recent"] != true:
		return nil, fmt.Errorf("more than one %s found with %s (%d of them): narrow the search", collection.Noun, strings.Join(asked, " and "), len(found))
	}
	return l.show(found[0]), nil
}

func (l lookups[T]) readMany(ctx context.Context, c *cloud.Client, config object) (object, error) {
	all, err := l.list(ctx, c, config, queryOf(config))
	if err != nil {
		return nil, err
	}
	result := object{l.listed: lists.Each(all, l.show), "id": digest(idsOf(all))}
	if l.extend != nil {
		result = result.With(l.extend(all))
	}
	if config["id"] != nil {
		return result.Without("id"), nil
	}
	return result, nil
}

func idsOf[T any](all []*T) []string {
	return lists.Each(all, func(live *T) string { return text(cloud.HeaderOf(live).ID) })
}

func namesOf[T any](all []*T) []string {
	return lists.Each(all, func(live *T) string { return cloud.HeaderOf(live).Name })
}

// digest is a list's id, as the official provider forms it.
func digest(ids []string) string {
	sum := sha1.Sum([]byte(strings.Join(ids, "")))
	return hex.EncodeToString(sum[:])
}
