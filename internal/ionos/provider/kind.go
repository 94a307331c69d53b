package provider

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// kind describes a resource that is one object of the API.
type kind struct {
	name, doc string
	// path is the collection. Each $name in it is a required attribute.
	path path
	// importPath is what an import id follows, if that is not the path.
	importPath path
	// global kinds have no location to pick an endpoint by.
	global bool
	fields fields
	// depth is how deep to read, for the parts.
	depth int
	parts []part
	// key is the attribute by which an orphan is recognised. The default is "name".
	key string
	// unique says that the API refuses a second object with the same key.
	unique bool
	// assets are what others may use of the object, and then keep it from being deleted.
	assets func(object) []asset
	search search

	timeout time.Duration
	version int64
	upgrade func(version int64, state map[string]any)
	adopt   func(imported, config object) object
	plan    func(context.Context, *cloud.Client, *tfkit.Change) error
	// create may amend the request; update, the properties that are sent.
	create func(context.Context, at, *tfkit.Change, *cloud.Creation) error
	update func(context.Context, at, *tfkit.Change, cloud.Props) error
}

// at is an object's place in the API.
type at struct {
	*cloud.Client
	cloud.Ref
}

// part is something of a resource that is not among the object's properties.
type part struct {
	// read maps it, given the plan, the state or a data source's arguments.
	read func(ctx context.Context, here at, live cloud.Entity, known object) (object, error)
	// write makes it as planned, and reports whether that took a request.
	write func(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error)
}

var (
	idAttr       = tfkit.String("The API's id.")
	locationAttr = tfkit.String("Picks the endpoint from the IONOS config file, such as `de/fra`. It does not place the object.").
			Optional().Local().Unreadable().Same(sameFold)
)

func (k kind) schema() tfkit.Schema {
	schema := k.path.schema().With(tfkit.Schema{"id": idAttr})
	if !k.global {
		schema["location"] = locationAttr
	}
	return schema.With(k.fields.schema())
}

func (k kind) resource() resource {
	form := ""
	for _, name := range k.imported().attributes() {
		form += "$" + name + "/"
	}
	if k.key == "resource_id" {
		form += "$resource_id"
	} else {
		form += "$id"
	}
	return resource{
		Name: k.name, Doc: k.doc, Schema: k.schema(), Timeout: k.timeout, Version: k.version, Upgrade: k.upgrade, Adopt: k.adopt,
		Create: k.createObject, Read: k.readObject, Update: k.updateObject,
		Delete: func(ctx context.Context, account *Account, state *tfkit.State) error {
			here, err := k.locate(account, state.Object)
			if err != nil {
				return err
			}
			if err := here.MakeMoves(ctx, state.Covered()); err != nil {
				return err
			}
			return here.Delete(ctx, here.Path)
		},
		Import:   func(_ context.Context, _ *Account, id string) (object, error) { return k.imported().parse(id, "id") },
		ImportID: tfkit.IDForm(form),
		Orphans:  k.orphans, Plan: k.planObject, PlanRemove: k.planRemove,
	}
}

func (k kind) planObject(ctx context.Context, account *Account, change *tfkit.Change) error {
	c, err := account.of(change.Object)
	if err != nil && (k.plan == nil || !change.Known("location")) {
		return nil // The apply plans again.
	} else if err != nil {
		return err
	}
	if k.plan != nil {
		err = k.plan(ctx, c, change)
	}
	if !change.Replacing() {
		k.planUse(ctx, c, change)
	}
	return err
}

func (k kind) keyName() string { return cmp.Or(k.key, "name") }

func (k kind) imported() path { return cmp.Or(k.importPath, k.path) }

func (k kind) locate(account *Account, o object) (at, error) {
	c, err := account.of(o)
	return at{c, cloud.Ref{Path: cloud.Join(k.path.of(o), given(o, "id")), Depth: k.depth}}, err
}

func (k kind) createObject(ctx context.Context, account *Account, change *tfkit.Change) (object, error) {
	here, err := k.locate(account, change.Object)
	if err != nil {
		return nil, err
	}
	how := cloud.Creation{In: cloud.Ref{Path: k.path.of(change.Object), Depth: k.depth}}
	how.Properties = k.fields.encode(change.Object, inCreate)
	if key := k.keyName(); k.unique {
		how.Unique = k.fields[key].propertyOf(key)
	}
	if k.create != nil {
		if err := k.create(ctx, here, change, &how); err != nil {
			return nil, err
		}
	}
	live, err := here.Create(ctx, how)
	if err != nil {
		return nil, err
	}
	here.Path = cloud.Join(how.In.Path, live.ID)
	// Some properties can only be set once the object is there.
	late, read := cloud.Props{}, k.fields.decode(live.Properties, nil)
	for name, f := range k.fields {
		if f.phases == inUpdate|inRead && !change.Matches(read, name) {
			late[f.propertyOf(name)] = f.value(change.Get(name))
		}
	}
	if len(late) > 0 {
		if live, err = here.Update(ctx, here.Ref, late); err != nil {
			return nil, err
		}
	}
	return k.finish(ctx, here, live, change)
}

func (k kind) updateObject(ctx context.Context, account *Account, change *tfkit.Change) (object, error) {
	here, err := k.locate(account, change.Object)
	if err != nil {
		return nil, err
	}
	changes := k.fields.changes(change.Prior, change.Object)
	if k.update != nil {
		if err := k.update(ctx, here, change, changes); err != nil {
			return nil, err
		}
	}
	if len(changes) > 0 && cloud.UpdatedWhole(here.Path) {
		changes = k.fields.encode(change.Object, inUpdate).With(changes)
	}
	live, err := here.Update(ctx, here.Ref, changes)
	if err != nil {
		return nil, err
	}
	return k.finish(ctx, here, live, change)
}

// finish writes the parts, and maps the outcome.
func (k kind) finish(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (object, error) {
	live, err := writeParts(ctx, here, live, change, k.parts)
	if err != nil {
		return nil, err
	}
	return k.describe(ctx, here, live, change.Object)
}

func writeParts(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change, parts []part) (cloud.Entity, error) {
	stale := false
	for _, p := range parts {
		if p.write == nil {
			continue
		}
		wrote, err := p.write(ctx, here, live, change)
		if stale = stale || wrote; err != nil {
			return live, err
		}
	}
	if stale {
		return here.Live(ctx, here.Ref)
	}
	return live, nil
}

func (k kind) readObject(ctx context.Context, account *Account, state *tfkit.State) (object, error) {
	here, err := k.locate(account, state.Object)
	if err != nil {
		return nil, err
	}
	live, err := here.Find(ctx, here.Ref)
	if err != nil {
		return nil, err
	}
	return k.describe(ctx, here, live, state.Object)
}

func (k kind) describe(ctx context.Context, here at, live cloud.Entity, known object) (object, error) {
	o := k.fields.decode(live.Properties, known).With(object{"id": live.ID})
	for _, p := range k.parts {
		if p.read == nil {
			continue
		}
		more, err := p.read(ctx, here, live, known)
		if err != nil {
			return nil, converge.Needed(err)
		}
		o = o.With(more)
	}
	return o, nil
}

func (k kind) orphans(ctx context.Context, account *Account, planned object) ([]string, error) {
	key := k.keyName()
	c, err := account.of(planned)
	if err != nil || !planned.Known(append(k.imported().attributes(), key)...) {
		return nil, err
	}
	all, err := c.List(ctx, cloud.Ref{Path: k.path.of(planned)}, nil)
	var ids []string
	for _, e := range all {
		// A key that is part of the path holds for the whole collection.
		if f, own := k.fields[key]; !own || sameFold(f.textOf(key, e), planned.String(key)) {
			ids = append(ids, k.imported().importID(planned, e.ID))
		}
	}
	return ids, err
}

func (here at) createPart(ctx context.Context, collection string, p cloud.Props) (cloud.Entity, error) {
	return here.Create(ctx, cloud.Creation{Draft: cloud.Draft{Properties: p}, In: cloud.Ref{Path: here.Path + "/" + collection}, Part: true})
}

// relink adds the wanted members that are missing, and takes out only those that the plan drops.
func relink(live, prior, wanted []string, set func(id string, linked bool) error) (wrote bool, err error) {
	for _, id := range slices.Concat(wanted, prior) {
		linked := slices.Contains(wanted, id)
		if linked == slices.Contains(live, id) {
			continue
		}
		if err := set(id, linked); err != nil {
			return true, err
		}
		if wrote = true; linked {
			live = append(live, id)
		}
	}
	return wrote, nil
}
