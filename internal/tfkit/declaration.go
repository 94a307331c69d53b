package tfkit

import (
	"os"
	"slices"
	"strings"
)

// Declaration is what a [Resource] says about itself, as plain values for the commands.
type Declaration struct {
	// Type is the whole name, such as hcloud_volume.
	Type string
	// ImportID is nil for a resource that cannot be imported.
	ImportID ImportID
	// Identity names the attributes that tell one object from all others of its type.
	Identity []string
	// Listable reports whether an [Inventory] finds its objects.
	Listable   bool
	References []Reference
	// Occupies says that what they name cannot be deleted before the object.
	Occupies bool
	// Secrets are the attributes whose values must not be shown.
	Secrets []Path
	// Resent are the attributes that the first apply after an import sends, since no read shows them.
	Resent []Path
	Server bool
	// IsLink reports whether it has a [Link].
	IsLink bool
	// Protection names the flag that makes the API refuse a delete, if there is one.
	Protection string
	// ExportedAs, Twin and Content are those of the [Resource].
	ExportedAs, Twin string
	Content          bool
	// Owned are the attributes with the ids of its children, and Assigned those with addresses that the cloud picked.
	Owned, Assigned []string
}

// Path leads to an attribute through the blocks that hold it, such as {"network", "network_id"}.
// It has no indexes: it stands for the attribute in every member of a collection.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

// Reference says that an attribute, or each member of it, names an object of one of the types.
type Reference struct {
	Path  Path
	Types []string
	// Required says that the object is a part of the one that it names.
	Required bool
}

// ImportID forms an object's import id from its attributes, each given as text.
type ImportID func(attribute func(name string) string) string

// IDForm returns the import id that follows a form such as "$datacenter_id/$id".
// Empty attributes at the end of the form are left out, with their slashes.
func IDForm(form string) ImportID {
	return func(attribute func(name string) string) string {
		return strings.TrimRight(os.Expand(form, attribute), "/")
	}
}

// attributes returns the names that the id is formed from.
func (id ImportID) attributes() (names []string) {
	id(func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// Declarations describes the provider's resources.
func (p Provider[C]) Declarations() []Declaration {
	all := make([]Declaration, len(p.Resources))
	for i, r := range p.Resources {
		all[i] = r.declaration(p.Name + "_" + r.Name)
	}
	return all
}

// DataSourceTypes returns the whole names of the provider's data sources.
func (p Provider[C]) DataSourceTypes() []string {
	names := make([]string, len(p.DataSources))
	for i, d := range p.DataSources {
		names[i] = p.Name + "_" + d.Name
	}
	return names
}

func (r Resource[C]) declaration(typeName string) Declaration {
	d := Declaration{
		Type: typeName, ImportID: r.ImportID, Identity: r.identity(), Occupies: r.Occupies,
		Listable: r.List != nil, Server: r.Server, IsLink: r.Link != nil,
		Protection: r.Protection, ExportedAs: r.ExportedAs, Twin: r.Twin, Content: r.Content,
	}
	r.Schema.walk(nil, func(at Path, a Attr) {
		if len(a.refersTo) > 0 {
			d.References = append(d.References, Reference{at, a.refersTo, a.required && !a.mentions})
		}
		if a.owns && len(at) == 1 {
			d.Owned = append(d.Owned, at[0])
		}
		if a.assigned && len(at) == 1 {
			d.Assigned = append(d.Assigned, at[0])
		}
		if a.isSecret() {
			d.Secrets = append(d.Secrets, at)
		}
		if a.resent {
			d.Resent = append(d.Resent, at)
		}
	})
	return d
}

// walk visits every attribute at every depth, in the order of their names.
func (s Schema) walk(at Path, visit func(Path, Attr)) {
	for _, name := range s.names() {
		a, here := s[name], slices.Concat(at, Path{name})
		visit(here, a)
		if a.elem != nil {
			a = *a.elem
		}
		a.fields.walk(here, visit)
	}
}
