package tfkit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// ErrNoCredentials is wrapped by the error of a provider's Configure that finds none.
var ErrNoCredentials = errors.New("no credentials")

// Inventory reads the live objects of a project, with no engine. It may keep what it has read.
type Inventory interface {
	// List returns all objects of a resource type, each with at least the attributes of its import id.
	// With an error that is [converge.ErrNoAccess], it returns those that the credentials do reach.
	List(ctx context.Context, typeName string) ([]Object, error)
	// Export reads a listed object as an import would, and says how to write it.
	Export(ctx context.Context, typeName string, listed Object) (Exported, error)
}

// Exported is a [Draft] with the arguments that follow from it.
type Exported struct {
	*Draft
	ImportID  string
	Arguments []Argument
}

// Inventory configures the provider with the arguments of a provider block. It sends no request.
func (p Provider[C]) Inventory(config Object) (Inventory, error) {
	client, err := p.Configure(p.Schema.complete(p.Schema.coerce(config)), Report{new(diag.Diagnostics)})
	if err != nil {
		return nil, err
	}
	return &inventory[C]{p, client}, nil
}

type inventory[C any] struct {
	Provider[C]
	client C
}

func (in *inventory[C]) with(
	ctx context.Context, typeName string, work func(context.Context, Resource[C]) error,
) error {
	i := slices.IndexFunc(in.Resources, func(r Resource[C]) bool { return in.Name+"_"+r.Name == typeName })
	if i < 0 || in.Resources[i].List == nil {
		return fmt.Errorf("the %s provider cannot list %s", in.Name, typeName)
	}
	_, err := operate(ctx, Report{new(diag.Diagnostics)}, in.Timeout, func(ctx context.Context) error {
		return work(ctx, in.Resources[i])
	})
	return err
}

func (in *inventory[C]) List(ctx context.Context, typeName string) (objects []Object, err error) {
	err = in.with(ctx, typeName, func(ctx context.Context, r Resource[C]) (err error) {
		objects, err = r.list(ctx, in.client)
		return err
	})
	return objects, err
}

func (in *inventory[C]) Export(ctx context.Context, typeName string, listed Object) (exported Exported, err error) {
	err = in.with(ctx, typeName, func(ctx context.Context, r Resource[C]) error {
		state, err := r.readImported(ctx, in.client, r.ImportID(listed.String))
		if err != nil {
			return err
		}
		draft := &Draft{Object: state, Name: toString(state["name"]), schema: r.Schema, amended: Object{}}
		if r.Export != nil {
			if err := r.Export(ctx, in.client, draft); err != nil {
				return err
			}
		}
		arguments := r.Schema.arguments("", state, draft.With(draft.amended), &draft.Ignored)
		exported = Exported{draft, r.ImportID(draft.String), arguments}
		return nil
	})
	return exported, err
}

// list returns the live objects in the forms of [Object].
func (r Resource[C]) list(ctx context.Context, client C) ([]Object, error) {
	listed, err := r.List(ctx, client)
	objects := make([]Object, len(listed))
	for i, object := range listed {
		objects[i] = r.Schema.complete(r.Schema.coerce(object))
	}
	return objects, err
}

// readImported returns the state that an import would give.
func (r Resource[C]) readImported(ctx context.Context, client C, id string) (Object, error) {
	identity, err := r.Import(ctx, client, id)
	if err != nil {
		return nil, err
	}
	state := &State{Object: r.Schema.complete(r.Schema.coerce(identity)), notes: notes{Imported: true}}
	return r.read(ctx, client, state)
}
