package tfkit

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/settle/settle/internal/hcltext"
)

// Resource declares one resource type of a provider whose client is a C. Its functions
// map and decide; waiting and retrying happen below them.
//
// A resource's file starts with one literal of this type, whose fields come in this order
// and hold named functions. The schema and the functions follow in the same order.
type Resource[C any] struct {
	// Name is the type's name less the provider's prefix.
	Name string
	Doc  string
	// Schema holds the object's id as "id", if it has one. A timeouts block is added.
	// Its attributes say what they refer to ([Attr.RefersTo]) and whether they are secret.
	Schema Schema

	// Read, Create and Update return the object as it reads back.
	// Read returns [converge.ErrNotFound] only if this very object is gone.
	Read func(context.Context, C, *State) (Object, error)
	// With an error, Create and Update may return the ids of the children that it [Attr.Owns] by then.
	Create func(context.Context, C, *Change) (Object, error)
	// Update may be nil if every change replaces the object or needs no request.
	Update func(context.Context, C, *Change) (Object, error)
	// Delete may return [converge.ErrNotFound], which counts as done.
	Delete func(context.Context, C, *State) error

	// Plan checks and amends the plan of an object that is created or changes.
	// It is not called for one that stays as it is.
	Plan func(context.Context, C, *Change) error
	// PlanDelete warns of what deleting the object does to others.
	PlanDelete func(report Report, prior Object)
	// PlanRemove is PlanDelete for what takes the client or other resources' plans. A destroy skips it.
	PlanRemove func(context.Context, C, *Removal)
	// Link is set for a resource that accepts an existing link as its own.
	Link *Link

	// Import turns an import id into the attributes that Read needs, and ImportID does the reverse.
	// Both are nil for a resource with no import.
	Import   func(ctx context.Context, client C, id string) (Object, error)
	ImportID ImportID
	// Identity names the attributes of the official provider's identity, if it has one. Only that is kept in
	// the state. Any other resource is identified by ImportID's attributes, in imports and queries.
	Identity []string
	// Adopt amends an imported state with what the configuration spells differently
	// but does not change, where [Attr.Unreadable] would be too trusting.
	Adopt func(imported, config Object) Object
	// List returns all live objects of the type, each with at least the attributes of ImportID.
	List func(context.Context, C) ([]Object, error)
	// Orphans returns the import ids of live objects that a planned create may
	// already have made, going by name and place. Parts of the plan may be unknown.
	Orphans func(ctx context.Context, client C, planned Object) ([]string, error)
	// Export amends how settle export writes an object, where its schema does not tell enough.
	Export func(context.Context, C, *Draft) error
	// ExportedAs names another resource type that shows the same objects, and that an export writes instead.
	ExportedAs string
	// Twin names an older resource type that shows some of the same objects, under the same ids.
	// An export writes those as that type, unless [Draft.Preferred] is set.
	Twin string
	// Content marks data within another resource, such as a bucket's objects. An export does not even list it.
	Content bool

	// Server marks a virtual machine.
	Server bool
	// Occupies says that what the object refers to cannot be deleted before it.
	Occupies bool
	// Protection names the flag that makes the API refuse a delete.
	Protection string
	// Timeout overrides the provider's default for each operation.
	Timeout time.Duration
	// Version is the state's version. Upgrade edits the JSON of an earlier one.
	Version int64
	Upgrade func(version int64, state map[string]any)
}

// resourceAdapter serves a [Resource] to the framework.
type resourceAdapter[C any] struct {
	Resource[C]
	host     *host[C]
	typeName string
}

func (r *resourceAdapter[C]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.typeName
	resp.ResourceBehavior.MutableIdentity = true // It follows the state's spelling, such as a zone's name or id.
}

func (r *resourceAdapter[C]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: r.Doc, Version: r.Version}
	resp.Schema.Attributes, resp.Schema.Blocks = frameworkSchema[schema.Attribute, schema.Block](r.Resource.Schema)
}

func (r *resourceAdapter[C]) ValidateConfig(
	_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	r.Resource.Schema.checkShape(Report{&resp.Diagnostics}, "", r.Resource.Schema.decode(req.Config.Raw))
	r.host.environment.waiveForDestroy(&resp.Diagnostics)
}

func (r *resourceAdapter[C]) ModifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	s, report := r.Resource.Schema, Report{&resp.Diagnostics}
	prior, config := s.decode(req.State.Raw), s.decode(req.Config.Raw)
	if req.Plan.Raw.IsNull() {
		r.planRemoval(ctx, req, resp)
		return
	}
	n, err := readNotes(ctx, req.Private)
	if err != nil {
		report.failure("Cannot plan "+r.typeName, r.typeName, err, "")
		return
	}
	var change *Change
	_, err = r.operate(ctx, report, config, "read", func(ctx context.Context) error {
		change = r.newChange(report, prior, config, n)
		return r.plan(ctx, change)
	})
	if err != nil {
		report.failure("Cannot plan "+r.typeName, r.typeName, err, "")
	}
	r.host.environment.waiveForDestroy(&resp.Diagnostics)
	switch {
	case change == nil || change.Object == nil: // After a panic.
	case !change.Creating() && s.identical(change.Prior, change.Object):
		resp.Plan.Raw = req.State.Raw
		warnOfAdopted(report, s, prior, change.Prior)
	default:
		resp.Plan.Raw = s.encode(change.Object, req.Plan.Raw.Type())
		for _, name := range change.replacedBy() {
			resp.RequiresReplace.Append(path.Root(name))
		}
		if change.Replacing() {
			r.planDelete(ctx, &Removal{Report: report, Prior: prior, Replacing: true})
		}
	}
}

func (r *resourceAdapter[C]) newChange(report Report, prior, config Object, n notes) *Change {
	if prior == nil {
		n = notes{} // A replacement is planned with the old object's private state.
	}
	if n.Imported {
		prior = r.adopt(prior, config)
	}
	return &Change{
		State: State{notes: n}, Report: report, Prior: prior, Config: config, Run: r.host.run.Load(),
		schema: r.Resource.Schema, replace: map[string]bool{},
	}
}

func (r *resourceAdapter[C]) plan(ctx context.Context, change *Change) error {
	s := r.Resource.Schema
	change.Object = planner{change.notes.Links}.object(s, "", change.Prior, change.Config)
	if !change.Creating() && !change.Unfinished() && s.identical(change.Prior, change.Object) {
		return nil
	}
	s.check(change.Report, change.Prior, change.Config)
	client, err := r.host.client()
	if change.Failed() || err != nil {
		// With a provider configuration that is not known yet, the apply plans again.
		return nil
	}
	if r.Plan != nil {
		if err := r.Plan(ctx, client, change); err != nil {
			return err
		}
	}
	if change.Creating() && r.Link != nil {
		r.planNewLink(change)
	}
	if change.Creating() && r.host.orphans != nil {
		return r.seekOrphan(ctx, client, change)
	}
	return nil
}

func (r *resourceAdapter[C]) adopt(imported, config Object) Object {
	if r.Adopt != nil {
		imported = imported.With(r.Resource.Schema.coerce(r.Adopt(imported, config)))
	}
	return r.Resource.Schema.adopt(imported, config)
}

// warnOfAdopted says which arguments an import could not compare, since a later
// edit to them plans nothing either.
func warnOfAdopted(report Report, s Schema, prior, adopted Object) {
	for _, name := range s.names() {
		if s[name].unreadable && s[name].replaces && !s[name].means(prior[name], adopted[name]) {
			report.Warn(name, "An imported object's "+name+" cannot be compared",
				"The API does not return %s, so the object is taken to match the configuration. "+
					"Until the resource's next update stores the value, editing it plans nothing; "+
					"use -replace to apply an edit.", name)
		}
	}
}

func (r *resourceAdapter[C]) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	report := Report{&resp.Diagnostics}
	var identity Object
	_, err := r.operate(ctx, report, nil, "read", func(ctx context.Context) error {
		client, err := r.host.client()
		if err != nil {
			return err
		}
		if r.Import == nil {
			return fmt.Errorf("%s cannot be imported; it is safe to create it again", r.typeName)
		}
		if req.ID == "" && req.Identity != nil {
			identity, err = r.importIdentity(ctx, client, r.identitySchema().decode(req.Identity.Raw))
		} else {
			identity, err = r.Import(ctx, client, Clean(req.ID))
		}
		identity = r.Resource.Schema.coerce(identity)
		return err
	})
	if err != nil {
		report.failure("Cannot import "+r.typeName+" "+hcltext.Quote(req.ID), r.typeName, err, "")
		return
	}
	resp.State.Raw = r.Resource.Schema.encode(identity, resp.State.Raw.Type())
	r.identify(ctx, resp.Identity, identity)
	resp.Diagnostics.Append(notes{Imported: true}.write(ctx, resp.Private)...)
}

func (r *resourceAdapter[C]) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	upgraders := map[int64]resource.StateUpgrader{}
	for version := range r.Version {
		upgraders[version] = resource.StateUpgrader{StateUpgrader: func(ctx context.Context,
			req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			if err := guard(func() error { return r.upgrade(ctx, version, req.RawState.JSON, resp) }); err != nil {
				Report{&resp.Diagnostics}.
					failure(fmt.Sprintf("Cannot read version %d of %s's state", version, r.typeName), r.typeName,
						err, "")
			}
		}}
	}
	return upgraders
}

func (r *resourceAdapter[C]) upgrade(
	ctx context.Context, version int64, stored []byte, resp *resource.UpgradeStateResponse,
) error {
	var state map[string]any
	if err := json.Unmarshal(stored, &state); err != nil {
		return err
	}
	if r.Upgrade != nil {
		r.Upgrade(version, state)
	}
	upgraded, err := json.Marshal(state)
	if err != nil {
		return err
	}
	var lenient tfprotov6.UnmarshalOpts
	lenient.ValueFromJSONOpts.IgnoreUndefinedAttributes = true
	resp.State.Raw, err = tfprotov6.RawState{JSON: upgraded}.
		UnmarshalWithOpts(resp.State.Schema.Type().TerraformType(ctx), lenient)
	return err
}

// label names an object in a message by what it has: its name, its id or both.
func label(object Object) string {
	name, id := toString(object["name"]), toString(object["id"])
	switch {
	case name != "" && id != "":
		return fmt.Sprintf("%q (%s)", name, id)
	case name != "":
		return fmt.Sprintf("%q", name)
	default:
		return id
	}
}
