// Package product is what the resources of IONOS's managed services are built from. A [Kind] is a table that
// gives a resource its schema, its operations, its list and its data source. It knows no resource's code.
package product

import (
	"cmp"
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Kind is a type of object of a managed service.
type Kind struct {
	// Name is the resource's, less the provider's prefix.
	Name, Doc string
	Service   *managed.Service
	// Parent is the kind that it belongs to, and ParentID the attribute that names that object.
	Parent   *Kind
	ParentID string
	// Path is the collection, below the parent if there is one.
	Path string
	API  managed.Collection
	// Key is the attribute by which a person would know the object. The default is "name".
	Key    string
	Fields kit.Fields
	// Identity is the official provider's, where that has one.
	Identity []string
	// Holds words the data that goes with the object, if any does.
	Holds string
	// Follows names, for an argument, the attributes that the cloud sets anew when it changes.
	Follows map[string][]string

	// Rules check and amend the plan of an object that is created or changes.
	Rules func(*tfkit.Change)
	// Amend edits the properties that a create or an update sends.
	Amend func(*tfkit.Change, cloud.Props) error
	// Derive returns attributes that are no plain property.
	Derive func(cloud.Entity) tfkit.Object
	// Respell returns those attributes of a known object that mean what was read, where that takes several to tell.
	Respell func(read, known tfkit.Object) tfkit.Object
	// Issued maps the secret that only the answer to a create holds. With no answer, its texts are empty.
	Issued func(answer cloud.Props) tfkit.Object
	// BuiltIn tells the objects that the cloud makes and manages, which a list leaves out.
	BuiltIn func(cloud.Props) bool
	// After follows a create or an update.
	After func(*managed.Client, context.Context, managed.Ref) error
	// Export amends how settle export writes an object.
	Export func(context.Context, Place, *tfkit.Draft) error
	// Twin is the kind by which an older API shows the same objects.
	Twin *Kind
}

// Resources declares the resources of several kinds.
func Resources(kinds ...*Kind) []kit.Resource { return lists.Each(kinds, (*Kind).Resource) }

// Resource declares the kind's resource.
func (k *Kind) Resource() kit.Resource {
	r := kit.Resource{
		Name:       k.Name,
		Doc:        k.Doc,
		Schema:     k.Fields.Schema().With(k.parentSchema()).With(tfkit.Schema{"id": kit.IDAttr}),
		Read:       k.read,
		Create:     k.create,
		Update:     k.update,
		Delete:     k.delete,
		Plan:       k.plan,
		PlanDelete: k.warnOfLoss,
		Import:     k.importObject,
		ImportID:   k.importID,
		Identity:   k.Identity,
		Occupies:   k.inLAN() || k.Parent != nil,
		Adopt:      k.Respell,
		List:       k.list,
		Orphans:    k.orphans,
		Export:     k.export,
	}
	if k.Twin != nil {
		r.Twin = k.Twin.Type()
	}
	return r
}

func (k *Kind) parentSchema() tfkit.Schema {
	if k.Parent == nil {
		return nil
	}
	return tfkit.Schema{k.ParentID: k.Parent.Reference(k.ParentID).Required().Replaces()}
}

// Reference is an attribute of the given name that holds the id of an object of the kind.
func (k *Kind) Reference(name string) tfkit.Attr {
	return tfkit.String("The id of the " + k.API.Noun + ".").Check(kit.IsID(name)).RefersTo(k.Type())
}

// Type is the resource's whole name.
func (k *Kind) Type() string { return "ionoscloud_" + k.Name }

func (k *Kind) key() string { return cmp.Or(k.Key, "name") }

// addressedBy is the attribute that ends the object's URL.
func (k *Kind) addressedBy() string {
	if k.API.Named {
		return k.key()
	}
	return "id"
}

// Locate returns the client and the place of the object that a plan, a state or a search describes.
func (k *Kind) Locate(
	ctx context.Context, account *access.Account, o tfkit.Object,
) (*managed.Client, managed.Ref, error) {
	r := managed.Ref{Collection: k.API, In: k.Path, ID: kit.TextAt(o, k.addressedBy())}
	r.Key = k.Fields.Property(k.key())
	if k.Parent != nil {
		r.In = cloud.Join(k.Parent.Path, o.String(k.ParentID)) + k.Path
	}
	c, err := account.Service(ctx, k.Service, kit.TextAt(o, "location"))
	return c, r, err
}

// Describe maps an object. Known is what the plan or state has, or nil.
func (k *Kind) Describe(live cloud.Entity, known tfkit.Object) tfkit.Object {
	o := k.Fields.Lenient().Decode(live.Properties, known).With(tfkit.Object{"id": live.ID})
	if k.Derive != nil {
		o = o.With(k.Derive(live))
	}
	if k.Respell != nil && known != nil {
		o = o.With(k.Respell(o, known))
	}
	return o
}
