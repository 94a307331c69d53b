package product

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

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

// importObject leaves a once-only secret empty. Null would fail the expressions that use it, and so the import.
func (k *Kind) importObject(ctx context.Context, _ *access.Account, id string) (tfkit.Object, error) {
	o, err := k.parseImportID(id)
	if err != nil || k.Issued == nil {
		return o, err
	}
	converge.Warn(ctx, "The secret of an imported "+k.API.Noun+" is empty",
		"IONOS gives it only once. If the configuration passes it on, replace the resource to get a new one.")
	return k.Issued(nil).With(o), nil
}

func (k *Kind) parseImportID(id string) (tfkit.Object, error) {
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

// list asks all places at once, since most are hosts of their own. A place that refuses the credentials
// hides no other's objects.
func (k *Kind) list(ctx context.Context, account *access.Account) ([]tfkit.Object, error) {
	places, refusal := k.places(ctx, account)
	if refusal != nil && !errors.Is(refusal, converge.ErrNoAccess) {
		return nil, refusal
	}
	found, refusals := make([][]tfkit.Object, len(places)), make([]error, len(places))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLists)
	for i, place := range places {
		group.Go(func() error {
			members, err := k.Own(ctx, account, place)
			found[i] = lists.Each(members, func(live cloud.Entity) tfkit.Object {
				return place.With(k.Describe(live, nil))
			})
			switch {
			case errors.Is(err, converge.ErrNoAccess):
				refusals[i] = err
			case k.Parent == nil || !converge.Gone(err): // A parent that went since it was listed has no members.
				return err
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(found...), cmp.Or(err, refusal, cmp.Or(refusals...))
}

const parallelLists = 10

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
