package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// search describes the data source that finds one object of a kind.
type search struct {
	// by lists the attributes to search by, besides the id.
	by   []string
	noun string
	// combines means that the id may come with other criteria, which the object must then meet.
	combines bool
	// sole means that with no criterion, the collection's only member is meant.
	sole bool
	// implied gives the criteria that stand in where there are none.
	implied func(*cloud.Client) object
	// inherits means that a location also has the objects of its parent.
	inherits bool
	// partial adds partial_match.
	partial bool
	// schema adds to or overrides the resource's attributes, and hide takes some away.
	schema tfkit.Schema
	hide   []string
	parts  []part
	// says overrides some of the usual headlines.
	says headlines
}

// sourceTimeouts is accepted for the sake of existing configurations.
var sourceTimeouts = func() tfkit.Schema {
	limits := tfkit.Schema{}
	for _, name := range []string{"create", "default", "delete", "read", "update"} {
		limits[name] = tfkit.String("").Optional()
	}
	return tfkit.Schema{"timeouts": tfkit.SingleBlock("Has no effect: a data source waits for no work.", limits)}
}()

// sourceSchema is what every data source below a path has.
func sourceSchema(p path, global bool) tfkit.Schema {
	schema := p.schema().With(sourceTimeouts).With(tfkit.Schema{"id": idAttr.OptionalComputed()})
	if !global {
		schema["location"] = locationAttr
	}
	return schema
}

func (k kind) dataSource() dataSource {
	s := k.search
	schema := k.fields.schema().Computed().Without(s.hide...).Searchable(s.by...).With(sourceSchema(k.path, k.global))
	if _, own := k.fields["location"]; own {
		schema["location"] = k.fields["location"].attr.Computed().OptionalComputed()
	}
	if s.partial {
		schema["partial_match"] = tfkit.Bool("Whether the name may be a part of the object's.").Optional()
	}
	k.parts = slices.Concat(k.parts, s.parts)
	return dataSource{
		Name: k.name, Doc: "Finds one " + s.noun + ".", Schema: schema.With(s.schema),
		Read: func(ctx context.Context, account *Account, config object) (object, error) {
			here, err := k.locate(account, config)
			if err != nil {
				return nil, err
			}
			live, err := k.find(ctx, here, config)
			if err != nil {
				return nil, err
			}
			here.Path = cloud.Join(k.path.of(config), live.ID)
			return k.describe(ctx, here, live, config.Without(s.by...))
		},
	}
}

func (k kind) find(ctx context.Context, here at, config object) (cloud.Entity, error) {
	s, says := k.search, k.search.headlines()
	if s.implied != nil && !config.Has("id") && !slices.ContainsFunc(s.by, config.Has) {
		config = config.With(s.implied(here.Client))
	}
	criteria := slices.DeleteFunc(slices.Clone(s.by), func(name string) bool { return !config.Has(name) })
	differs := func(e cloud.Entity, name string) bool {
		value, wanted := k.fields[name].textOf(name, e), fmt.Sprint(config.Get(name))
		if s.partial && config.Bool("partial_match") {
			return !containsFold(value, wanted)
		}
		if name == "location" && s.inherits {
			return !slices.Contains(here.ImageLocations(ctx, wanted), value)
		}
		return !sameFold(value, wanted)
	}
	switch {
	case !config.Has("id") && len(criteria) == 0 && !s.sole:
		return cloud.Entity{}, headed(says.neither, "Set id, or any of: %s", strings.Join(s.by, ", "))
	case config.Has("id") && slices.ContainsFunc(criteria, func(name string) bool { return name != "location" }) && !s.combines:
		return cloud.Entity{}, headed(says.both, "Remove either id or %s", criteria[0])
	case config.Has("id"):
		live, err := here.Find(ctx, here.Ref)
		if err != nil {
			return live, &tfkit.Headed{Headline: says.byID + " " + config.String("id"), Cause: err}
		}
		for _, name := range criteria {
			if value := k.fields[name].textOf(name, live); s.combines && differs(live, name) {
				return live, headed(fmt.Sprintf("%[1]s of %[2]s (UUID=%[3]s, %[1]s=%[4]s) does not match expected %[1]s", name, says.short, live.ID, value),
					"Correct %s, or remove it: the id is enough", name)
			}
		}
		return live, nil
	}
	all, err := here.List(ctx, cloud.Ref{Path: k.path.of(config), Depth: k.depth}, nil)
	if err != nil {
		return cloud.Entity{}, err
	}
	found := slices.DeleteFunc(all, func(e cloud.Entity) bool {
		return slices.ContainsFunc(criteria, func(name string) bool { return differs(e, name) })
	})
	if len(criteria) == 0 {
		criteria = k.path.attributes()
	}
	return only(preferExact(found, given(config, "name")), says, describeCriteria(config, criteria...))
}

// preferExact narrows matches to those of exactly this name, if there are any.
func preferExact(found []cloud.Entity, name string) []cloud.Entity {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, sameFold} {
		if exact := lists.Where(found, func(e cloud.Entity) bool { return name != "" && same(e.Name(), name) }); len(exact) > 0 {
			return exact
		}
	}
	return found
}

func only(found []cloud.Entity, says headlines, criteria string) (cloud.Entity, error) {
	const mostNamed = 10
	switch len(found) {
	case 0:
		return cloud.Entity{}, headed(says.none+" "+criteria, "Check the spelling. If this configuration makes the object, refer to its id or add depends_on")
	case 1:
		return found[0], nil
	}
	names := lists.Each(found[:min(len(found), mostNamed)], func(e cloud.Entity) string { return fmt.Sprintf("%q (%s)", e.Name(), e.ID) })
	return cloud.Entity{}, headed(says.many+" "+criteria, "%d match, among them %s. Narrow the search", len(found), strings.Join(names, ", "))
}

func describeCriteria(config object, names ...string) string {
	var parts []string
	for _, name := range names {
		if config.Has(name) {
			parts = append(parts, fmt.Sprint(name, " ", config.Get(name)))
		}
	}
	return strings.Join(parts, " and ")
}

func headed(headline, advice string, args ...any) error {
	return &tfkit.Headed{Headline: strings.TrimSpace(headline), Cause: fmt.Errorf(advice, args...)}
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
