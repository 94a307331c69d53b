package tfkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
)

// Action is something that a configuration can invoke, outside any resource's lifecycle.
type Action[C any] struct {
	// Name is the type's name less the provider's prefix.
	Name   string
	Doc    string
	Schema Schema
	Invoke func(ctx context.Context, client C, config Object) error
}

type actionAdapter[C any] struct {
	Action[C]
	host     *host[C]
	typeName string
}

func (a *actionAdapter[C]) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = a.typeName
}

func (a *actionAdapter[C]) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{Description: a.Doc}
	resp.Schema.Attributes, resp.Schema.Blocks = frameworkSchema[schema.Attribute, schema.Block](a.Action.Schema)
}

func (a *actionAdapter[C]) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	report := Report{&resp.Diagnostics}
	_, err := operate(ctx, report, a.host.Timeout, func(ctx context.Context) error {
		client, err := a.host.client()
		if err != nil {
			return err
		}
		return a.Action.Invoke(ctx, client, a.Action.Schema.decode(req.Config.Raw))
	})
	if err != nil {
		report.failure("Cannot run "+a.typeName, a.typeName, err, "")
	}
}
