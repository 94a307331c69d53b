// Package export writes a live project as a configuration with import blocks. It knows no resource type:
// the providers' declarations say how each is listed, what it refers to and what is secret.
package export

import (
	"context"
	"errors"
	"fmt"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/tfkit"
)

// Options say which project to read, and what of it to write.
type Options struct {
	Environment tfkit.Environment
	// Cloud names a provider. Without it, each that has credentials is read.
	Cloud string
	// Selector, if set, keeps the objects whose labels it accepts, and their parts.
	Selector func(labels map[string]string) bool
	// Within, if set, keeps one object and all that is in it.
	Within *Container
	// Managed are the instances of a state, whose objects are left out.
	Managed []engine.Instance
	// Progress, if set, is told what is being read. It is not called concurrently.
	Progress func(typeName string, done, total int)
}

// Container is an object by its resource type and its name or id.
type Container struct{ Type, NameOrID string }

// Result is a configuration, and what is not in it.
type Result struct {
	// Files holds the content by name. It is empty if there is nothing to export.
	Files map[string][]byte
	// Resources are in the order of their addresses.
	Resources []Resource
	Variables []Variable
	LeftOut   []Omission
	// NoAccess holds the API's reason for each type that could not be read, or not everywhere.
	NoAccess map[string]string
}

// Resource is an exported object.
type Resource struct{ Type, Address, ImportID string }

// Omission counts the objects of a type that are left out for one reason.
type Omission struct {
	Type, Reason string
	// Count is 0 for what was not listed.
	Count int
}

// object is a live object on its way through the export.
type object struct {
	tfkit.Exported
	declared *tfkit.Declaration
	// label is the last part of its address.
	label string
	// ambiguous is set if others of its type have its name.
	ambiguous bool
	// deselected is set for an object that the options do not ask for.
	deselected bool
	// links are its arguments' references to other live objects, and needs those that the configuration has.
	links []link
	needs []*object
}

func (o *object) address() string { return o.declared.Type + "." + o.label }

func (o *object) isWritten() bool { return !o.deselected && !o.Repeated && o.LeftOut == "" }

// Run reads the project, with no request but GET, and returns its configuration.
func Run(ctx context.Context, options Options) (*Result, error) {
	sources, err := connect(options)
	if err != nil {
		return nil, err
	}
	result := &Result{NoAccess: map[string]string{}}
	var objects []*object
	for _, from := range sources {
		found, err := from.read(converge.ReadOnly(ctx), options.Progress, result.NoAccess)
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
	project := newProject(objects, options.Managed)
	if err := project.choose(options); err != nil {
		return nil, err
	}
	project.name()
	project.render(sources, result)
	result.LeftOut = project.omissions(sources)
	return result, nil
}

func connect(options Options) (sources []source, err error) {
	var lacking []error
	for _, provider := range providers.All {
		if options.Cloud != "" && options.Cloud != provider.Name {
			continue
		}
		inventory, err := provider.Inventory(options.Environment, nil)
		switch {
		case errors.Is(err, tfkit.ErrNoCredentials):
			lacking = append(lacking, fmt.Errorf("%s: %w", provider.Name, err))
		case err != nil:
			return nil, fmt.Errorf("%s: %w", provider.Name, err)
		default:
			sources = append(sources, source{provider, inventory})
		}
	}
	if len(sources) == 0 {
		return nil, errors.Join(lacking...)
	}
	return sources, nil
}
