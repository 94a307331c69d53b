package product

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Search describes the data source that finds one object of a kind.
type Search struct {
	// Noun is the object in headlines, as the official provider words it.
	Noun string
	// By lists the attributes to search by, besides the id. The default is the kind's key.
	By []string
	// Partial adds partial_match.
	Partial bool
	// Combines lets the id come with other criteria.
	Combines bool
	// Unaddressed objects can only be listed.
	Unaddressed bool
	// Ignored attributes may be set, as in the official provider, to no effect.
	Ignored []string
	// Hide takes attributes away, and Sets turns lists into sets. Both take paths such as "auth.psk_key".
	Hide, Sets []string
	// Schema adds to or overrides the resource's attributes.
	Schema tfkit.Schema
}

// ReadOnly returns the kind's attributes as a data source has them.
func (k *Kind) ReadOnly(s Search) tfkit.Schema {
	schema := k.Fields.Schema().Computed().With(tfkit.Schema{"id": kit.IDAttr})
	for _, path := range s.Hide {
		schema = schema.Edit(path, nil)
	}
	for _, path := range s.Sets {
		schema = schema.Edit(path, tfkit.Attr.AsSet)
	}
	return schema
}

// Source declares the data source that finds one object by its id or by what the search names.
func (k *Kind) Source(s Search) kit.DataSource {
	if s.By == nil {
		s.By = []string{k.key()}
	}
	schema := k.ReadOnly(s).Searchable(s.By...).Searchable(s.Ignored...).Searchable("id").
		With(k.parentSchema()).With(kit.SourceTimeouts)
	if _, has := schema["location"]; has {
		schema = schema.Searchable("location")
	}
	if k.API.Named {
		schema = schema.With(tfkit.Schema{"id": kit.IDAttr}).Edit(k.key(), tfkit.Attr.Required)
	}
	if s.Partial {
		schema["partial_match"] = kit.PartialMatch
	}
	return kit.DataSource{
		Name: k.Name, Doc: "Finds one " + k.API.Noun + ".", Schema: schema.With(s.Schema),
		Read: func(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
			live, err := k.Find(ctx, account, s, config)
			if err != nil {
				return nil, err
			}
			return k.Describe(live, nil), nil
		},
	}
}

// Find returns the one object that a data source's arguments describe.
func (k *Kind) Find(ctx context.Context, account *access.Account, s Search, config tfkit.Object) (cloud.Entity, error) {
	c, r, err := k.Locate(ctx, account, config)
	if err != nil {
		return cloud.Entity{}, err
	}
	search := kit.Search{By: s.By, Noun: s.Noun, Partial: s.Partial, Combines: s.Combines, Says: kit.Headlines{
		None:    "no " + s.Noun + " found with the specified",
		Many:    "more than one " + s.Noun + " found with the specified",
		Neither: "please provide either the " + s.Noun + " ID or " + strings.Join(s.By, " or "),
		Both:    "ID and " + s.By[0] + " cannot be both specified at the same time",
	}}
	among := kit.Candidates{
		Fields:    k.Fields,
		ByID:      func() (cloud.Entity, error) { return c.Find(ctx, r) },
		All:       func() ([]cloud.Entity, error) { return c.List(ctx, r) },
		Locations: func(wanted string) []string { return []string{strings.ToLower(wanted), k.Service.Region(wanted)} },
	}
	if k.API.Named {
		among.All = func() ([]cloud.Entity, error) {
			live, err := c.Live(ctx, r)
			return []cloud.Entity{live}, converge.UnlessGone(err)
		}
	}
	if s.Unaddressed {
		among.ByID = func() (cloud.Entity, error) {
			all, err := among.All()
			if err != nil {
				return cloud.Entity{}, err
			}
			withID := lists.Where(all, func(e cloud.Entity) bool { return strings.EqualFold(e.ID, r.ID) })
			return kit.TheOnly(withID, search.Headlines(), "id")
		}
	}
	return search.Find(among, config)
}
