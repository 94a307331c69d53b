package kit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Search describes the data source that finds one object of a kind.
type Search struct {
	// By lists the attributes to search by, besides the id.
	By   []string
	Noun string
	// Combines means that the id may come with other criteria, which the object must then meet.
	Combines bool
	// Sole means that with no criterion, the collection's only member is meant.
	Sole bool
	// Implied gives the criteria that stand in where there are none.
	Implied func(*cloud.Client) tfkit.Object
	// Inherits means that a location also has the objects of its parent.
	Inherits bool
	// Partial adds partial_match.
	Partial bool
	// Schema adds to or overrides the resource's attributes, and hide takes some away.
	Schema tfkit.Schema
	Hide   []string
	Parts  []Part
	// Says overrides some of the usual headlines.
	Says Headlines
}

// PartialMatch is the argument that loosens a search by name.
var PartialMatch = tfkit.Bool("Whether the name may be a part of the object's.").Optional()

// SourceTimeouts is accepted for the sake of existing configurations.
var SourceTimeouts = func() tfkit.Schema {
	limits := tfkit.Schema{}
	for _, name := range []string{"create", "default", "delete", "read", "update"} {
		limits[name] = tfkit.String("").Optional()
	}
	return tfkit.Schema{"timeouts": tfkit.SingleBlock("Has no effect: a data source waits for no work.", limits)}
}()

// SourceSchema is what every data source below a path has.
func SourceSchema(p Path, global bool) tfkit.Schema {
	schema := p.Schema().With(SourceTimeouts).With(tfkit.Schema{"id": IDAttr.OptionalComputed()})
	if !global {
		schema["location"] = LocationAttr
	}
	return schema
}

// DataSource finds one object by its id or by what the search names.
func (k Kind) DataSource(s Search) DataSource {
	schema := k.Fields.Schema().Computed().Without(s.Hide...).Searchable(s.By...).With(SourceSchema(k.Path, k.Global))
	if _, own := k.Fields["location"]; own {
		schema["location"] = k.Fields["location"].Attr.Computed().OptionalComputed()
	}
	if s.Partial {
		schema["partial_match"] = PartialMatch
	}
	k.Parts = slices.Concat(k.Parts, s.Parts)
	return DataSource{
		Name: k.Name, Doc: "Finds one " + s.Noun + ".", Schema: schema.With(s.Schema),
		Read: func(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
			here, err := k.Locate(account, config)
			if err != nil {
				return nil, err
			}
			live, err := k.find(ctx, here, s, config)
			if err != nil {
				return nil, err
			}
			here.Path = cloud.Join(k.Path.Of(config), live.ID)
			return k.Describe(ctx, here, live, config.Without(s.By...))
		},
	}
}

func (k Kind) find(ctx context.Context, here Place, s Search, config tfkit.Object) (cloud.Entity, error) {
	if s.Implied != nil && !config.Has("id") && !slices.ContainsFunc(s.By, config.Has) {
		config = config.With(s.Implied(here.Client))
	}
	among := Candidates{
		Fields: k.Fields, Path: k.Path,
		ByID: func() (cloud.Entity, error) { return here.Find(ctx, here.Ref) },
		All: func() ([]cloud.Entity, error) {
			return here.List(ctx, cloud.Ref{Path: k.Path.Of(config), Depth: k.Depth}, nil)
		},
	}
	if s.Inherits {
		among.Locations = func(wanted string) []string { return here.ImageLocations(ctx, wanted) }
	}
	return s.Find(among, config)
}

// Candidates are the objects that a search chooses from.
type Candidates struct {
	Fields Fields
	Path   Path
	ByID   func() (cloud.Entity, error)
	All    func() ([]cloud.Entity, error)
	// Locations, if set, returns those that count as the wanted one.
	Locations func(wanted string) []string
}

// Find returns the one object that a data source's arguments describe.
func (s Search) Find(among Candidates, config tfkit.Object) (cloud.Entity, error) {
	says := s.Headlines()
	criteria := slices.DeleteFunc(slices.Clone(s.By), func(name string) bool { return !config.Has(name) })
	differs := func(e cloud.Entity, name string) bool {
		value, wanted := among.Fields[name].TextOf(name, e), fmt.Sprint(config.Get(name))
		if name == "location" && among.Locations != nil {
			return !slices.Contains(among.Locations(wanted), value)
		}
		if s.Partial && config.Bool("partial_match") {
			return !containsFold(value, wanted)
		}
		return !strings.EqualFold(value, wanted)
	}
	narrows := slices.ContainsFunc(criteria, func(name string) bool { return name != "location" })
	switch {
	case !config.Has("id") && len(criteria) == 0 && !s.Sole:
		return cloud.Entity{}, Headed(says.Neither, "Set id, or any of: %s", strings.Join(s.By, ", "))
	case config.Has("id") && narrows && !s.Combines:
		return cloud.Entity{}, Headed(says.Both, "Remove either id or %s", criteria[0])
	case config.Has("id"):
		live, err := among.ByID()
		if err != nil {
			return live, &tfkit.Headed{Headline: says.ByID + " " + config.String("id"), Cause: err}
		}
		for _, name := range criteria {
			if value := among.Fields[name].TextOf(name, live); s.Combines && differs(live, name) {
				const mismatch = "%[1]s of %[2]s (UUID=%[3]s, %[1]s=%[4]s) does not match expected %[1]s"
				return live, Headed(fmt.Sprintf(mismatch, name, says.Short, live.ID, value),
					"Correct %s, or remove it: the id is enough", name)
			}
		}
		return live, nil
	}
	all, err := among.All()
	if err != nil {
		return cloud.Entity{}, err
	}
	found := slices.DeleteFunc(all, func(e cloud.Entity) bool {
		return slices.ContainsFunc(criteria, func(name string) bool { return differs(e, name) })
	})
	if len(criteria) == 0 {
		criteria = among.Path.attributes()
	}
	return TheOnly(preferExact(found, TextAt(config, "name")), says, DescribeCriteria(config, criteria...))
}

// preferExact narrows matches to those of exactly this name, if there are any.
func preferExact(found []cloud.Entity, name string) []cloud.Entity {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		exact := lists.Where(found, func(e cloud.Entity) bool { return name != "" && same(e.Name(), name) })
		if len(exact) > 0 {
			return exact
		}
	}
	return found
}

// TheOnly returns the one match, or says that there are none or several.
func TheOnly(found []cloud.Entity, says Headlines, criteria string) (cloud.Entity, error) {
	const mostNamed = 10
	switch len(found) {
	case 0:
		return cloud.Entity{}, Headed(says.None+" "+criteria,
			"Check the spelling. If this configuration makes the object, refer to its id or add depends_on")
	case 1:
		return found[0], nil
	}
	names := lists.Each(found[:min(len(found), mostNamed)], func(e cloud.Entity) string {
		return fmt.Sprintf("%q (%s)", e.Name(), e.ID)
	})
	return cloud.Entity{}, Headed(says.Many+" "+criteria, "%d match, among them %s. Narrow the search",
		len(found), strings.Join(names, ", "))
}

// DescribeCriteria words those of the named arguments that are set.
func DescribeCriteria(config tfkit.Object, names ...string) string {
	var parts []string
	for _, name := range names {
		if config.Has(name) {
			parts = append(parts, fmt.Sprint(name, " ", config.Get(name)))
		}
	}
	return strings.Join(parts, " and ")
}

// Headed is an error with a headline, and advice below it.
func Headed(headline, advice string, args ...any) error {
	return &tfkit.Headed{Headline: strings.TrimSpace(headline), Cause: fmt.Errorf(advice, args...)}
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
