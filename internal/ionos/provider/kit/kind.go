package kit

import (
	"context"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/tfkit"
)

// Kind is a type of object of the Cloud API. The API is uniform, so a path and a table of fields give
// a resource its schema and all its operations. The methods that end in With add a step of its own.
type Kind struct {
	// Name is the resource's, less the provider's prefix.
	Name string
	// Path is the collection. Each $name in it is a required attribute.
	Path Path
	// ImportPath is what an import id follows, if that is not the path.
	ImportPath Path
	// Global kinds have no location to pick an endpoint by.
	Global bool
	Fields Fields
	// Depth is how deep to read, for the parts.
	Depth int
	Parts []Part
	// Key is the attribute by which an orphan is recognised. The default is "name".
	Key string
	// Unique says that the API refuses a second object with the same key.
	Unique bool
	// Assets are what others may use of the object, and then keep it from being deleted.
	Assets func(tfkit.Object) []Asset
	// EarlyMove is the part of an update that can be made ahead of the rest, to free another object's asset.
	EarlyMove func(*tfkit.Change) cloud.Move
}

type (
	// PlanRules check and amend the plan of an object that is created or changes.
	PlanRules func(context.Context, *cloud.Client, *tfkit.Change) error
	// CreateStep amends the request that makes an object.
	CreateStep func(context.Context, Place, *tfkit.Change, *cloud.Creation) error
	// UpdateStep amends the properties that an update sends.
	UpdateStep func(context.Context, Place, *tfkit.Change, cloud.Props) error

	saveFunc = func(context.Context, *access.Account, *tfkit.Change) (tfkit.Object, error)
	planFunc = func(context.Context, *access.Account, *tfkit.Change) error
)

// Place is an object's place in the API.
type Place struct {
	*cloud.Client
	cloud.Ref
}

// Schema holds the ids along the path, the id, the location and the fields.
func (k Kind) Schema() tfkit.Schema {
	schema := k.Path.Schema().With(tfkit.Schema{"id": IDAttr})
	if !k.Global {
		schema["location"] = LocationAttr
	}
	return schema.With(k.Fields.Schema())
}

// Locate returns the place of the object that a plan or state describes.
func (k Kind) Locate(account *access.Account, o tfkit.Object) (Place, error) {
	c, err := account.Of(o)
	return Place{Client: c, Ref: cloud.Ref{Path: cloud.Join(k.Path.Of(o), TextAt(o, "id")), Depth: k.Depth}}, err
}

// Read finds the object by its id.
func (k Kind) Read(ctx context.Context, account *access.Account, state *tfkit.State) (tfkit.Object, error) {
	here, err := k.Locate(account, state.Object)
	if err != nil {
		return nil, err
	}
	live, err := here.Find(ctx, here.Ref)
	if err != nil {
		return nil, err
	}
	return k.Describe(ctx, here, live, state.Object)
}

// Describe maps an object with its parts. Known is what the plan or state has, or nil.
func (k Kind) Describe(ctx context.Context, here Place, live cloud.Entity, known tfkit.Object) (tfkit.Object, error) {
	o := k.Fields.Decode(live.Properties, known).With(tfkit.Object{"id": live.ID})
	for _, p := range k.Parts {
		if p.Read == nil {
			continue
		}
		more, err := p.Read(ctx, here, live, known)
		if err != nil {
			return nil, converge.Needed(err)
		}
		o = o.With(more)
	}
	return o, nil
}

// Create makes the object from its fields, and then writes its parts.
func (k Kind) Create(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	return k.CreateWith(nil)(ctx, account, change)
}

// CreateWith is create with a step that amends the request.
func (k Kind) CreateWith(amend CreateStep) saveFunc {
	return func(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
		here, err := k.Locate(account, change.Object)
		if err != nil {
			return nil, err
		}
		how := cloud.Creation{In: cloud.Ref{Path: k.Path.Of(change.Object), Depth: k.Depth}}
		how.Properties = k.Fields.Encode(change.Object, InCreate)
		if key := k.keyName(); k.Unique {
			how.Unique = k.Fields[key].propertyOf(key)
		}
		if amend != nil {
			if err := amend(ctx, here, change, &how); err != nil {
				return nil, err
			}
		}
		live, err := here.Create(ctx, how)
		if err != nil {
			return nil, err
		}
		here.Path = cloud.Join(how.In.Path, live.ID)
		if live, err = k.writeLateFields(ctx, here, live, change); err != nil {
			return nil, err
		}
		return k.finish(ctx, here, live, change)
	}
}

// writeLateFields sets the properties that the API takes only once the object is there.
func (k Kind) writeLateFields(
	ctx context.Context, here Place, live cloud.Entity, change *tfkit.Change,
) (cloud.Entity, error) {
	late, read := cloud.Props{}, k.Fields.Decode(live.Properties, nil)
	for name, f := range k.Fields {
		if f.phases == InUpdate|InRead && !change.Matches(read, name) {
			late[f.propertyOf(name)] = f.value(change.Get(name))
		}
	}
	if len(late) == 0 {
		return live, nil
	}
	return here.Update(ctx, here.Ref, late)
}

// Update sends the fields that changed, and then writes the parts.
func (k Kind) Update(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	return k.UpdateWith(nil)(ctx, account, change)
}

// UpdateWith is update with a step that amends the properties.
func (k Kind) UpdateWith(amend UpdateStep) saveFunc {
	return func(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
		here, err := k.Locate(account, change.Object)
		if err != nil {
			return nil, err
		}
		changes := k.Fields.Changes(change.Prior, change.Object)
		if amend != nil {
			if err := amend(ctx, here, change, changes); err != nil {
				return nil, err
			}
		}
		if len(changes) > 0 && cloud.UpdatedWhole(here.Path) {
			changes = k.Fields.Encode(change.Object, InUpdate).With(changes)
		}
		live, err := here.Update(ctx, here.Ref, changes)
		if err != nil {
			return nil, err
		}
		return k.finish(ctx, here, live, change)
	}
}

// finish writes the parts, and maps the outcome.
func (k Kind) finish(ctx context.Context, here Place, live cloud.Entity, change *tfkit.Change) (tfkit.Object, error) {
	live, err := WriteParts(ctx, here, live, change, k.Parts)
	if err != nil {
		return nil, err
	}
	return k.Describe(ctx, here, live, change.Object)
}

// Delete first makes the moves that its plan has covered, which take the object's users off it.
func (k Kind) Delete(ctx context.Context, account *access.Account, state *tfkit.State) error {
	here, err := k.Locate(account, state.Object)
	if err != nil {
		return err
	}
	if err := here.MakeMoves(ctx, state.Covered()); err != nil {
		return err
	}
	return here.Delete(ctx, here.Path)
}

// Plan tells the run which assets the change takes and gives up.
func (k Kind) Plan(ctx context.Context, account *access.Account, change *tfkit.Change) error {
	return k.PlanWith(nil)(ctx, account, change)
}

// PlanWith is plan after the resource's own rules.
func (k Kind) PlanWith(rules PlanRules) planFunc {
	return func(ctx context.Context, account *access.Account, change *tfkit.Change) error {
		c, err := account.Of(change.Object)
		if err != nil && (rules == nil || !change.Known("location")) {
			return nil // The apply plans again.
		} else if err != nil {
			return err
		}
		if rules != nil {
			err = rules(ctx, c, change)
		}
		if !change.Replacing() {
			k.planUse(ctx, c, change)
		}
		return err
	}
}
