package product

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func (k *Kind) idAttributes() []string {
	if k.Parent == nil {
		return []string{k.addressedBy()}
	}
	return []string{k.ParentID, k.addressedBy()}
}

// located kinds have the location in their import id.
func (k *Kind) located() bool {
	_, has := k.Fields["location"]
	return has && k.Service.Regional()
}

// importID has the official provider's forms: parent/id, or location:parent:id.
func (k *Kind) importID(attribute func(string) string) string {
	ids := lists.Each(k.idAttributes(), attribute)
	if !k.located() {
		return strings.Join(ids, "/")
	}
	location := cmp.Or(attribute("location"), k.Service.Region(""))
	return strings.Join(append([]string{location}, ids...), ":")
}

func (k *Kind) importIDAt(o tfkit.Object, r managed.Ref) string {
	o = o.With(tfkit.Object{k.addressedBy(): r.ID})
	return k.importID(func(name string) string { return kit.TextAt(o, name) })
}

var (
	leadingLocation = regexp.MustCompile(`^\s*([a-zA-Z]{2}/[a-zA-Z]{3}(?:/\d+)?)?\s*:`)
	idSeparator     = regexp.MustCompile(`[:/]`)
)

func (k *Kind) parseImportID(_ context.Context, _ *access.Account, id string) (tfkit.Object, error) {
	o, names := tfkit.Object{}, k.idAttributes()
	if match := leadingLocation.FindStringSubmatch(id); match != nil {
		if id = id[len(match[0]):]; match[1] != "" {
			o["location"] = strings.ToLower(match[1])
		}
	}
	values := lists.Each(idSeparator.Split(id, len(names)), tfkit.Clean)
	if len(values) < len(names) || slices.Contains(values, "") {
		return nil, fmt.Errorf("the import id must have the form %s", k.importID(strings.ToUpper))
	}
	for i, name := range names {
		o[name] = values[i]
	}
	return o, nil
}

// places returns the attributes of each place where objects of the kind may be.
func (k *Kind) places(ctx context.Context, account *access.Account) ([]tfkit.Object, error) {
	if k.Parent != nil {
		parents, err := k.Parent.list(ctx, account)
		return lists.Each(parents, func(parent tfkit.Object) tfkit.Object {
			place := tfkit.Object{k.ParentID: parent["id"]}
			if k.located() {
				place["location"] = parent["location"]
			}
			return place
		}), err
	}
	if !k.located() {
		return []tfkit.Object{{}}, nil
	}
	return lists.Each(k.Service.Locations, func(location string) tfkit.Object {
		return tfkit.Object{"location": location}
	}), nil
}

func (k *Kind) list(ctx context.Context, account *access.Account) (all []tfkit.Object, err error) {
	places, err := k.places(ctx, account)
	if err != nil {
		return nil, err
	}
	for _, place := range places {
		members, _, err := k.members(ctx, account, place)
		if k.Parent != nil { // A parent that went since it was listed has no members.
			err = converge.UnlessGone(err)
		}
		if err != nil {
			return nil, err
		}
		for _, live := range members {
			if k.BuiltIn == nil || !k.BuiltIn(live.Properties) {
				all = append(all, place.With(k.Describe(live, nil)))
			}
		}
	}
	return all, nil
}

func (k *Kind) members(
	ctx context.Context, account *access.Account, place tfkit.Object,
) ([]cloud.Entity, managed.Ref, error) {
	c, r, err := k.Locate(ctx, account, place)
	if err != nil {
		return nil, r, err
	}
	all, err := c.List(ctx, r)
	return all, r, err
}

// orphans returns the import ids of the objects that have the planned place and key.
func (k *Kind) orphans(ctx context.Context, account *access.Account, planned tfkit.Object) (ids []string, err error) {
	unknown := k.Parent != nil && !planned.Known(k.ParentID) || k.located() && !planned.Known("location")
	if unknown || !planned.Known(k.key()) {
		return nil, nil
	}
	all, r, err := k.members(ctx, account, planned)
	for _, live := range all {
		if strings.EqualFold(live.Properties.String(r.Key), planned.String(k.key())) {
			ids = append(ids, k.importIDAt(planned, r.Of(live)))
		}
	}
	return ids, err
}
