package tfkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"

	"github.com/settle/settle/internal/lists"
)

// ephemeralAdapter serves a [DataSource] as an ephemeral resource.
type ephemeralAdapter[C any] struct{ source *dataSourceAdapter[C] }

func (h *host[C]) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return lists.Each(h.Ephemerals, func(d DataSource[C]) func() ephemeral.EphemeralResource {
		adapter := ephemeralAdapter[C]{h.serveLookup(d, "ephemeral resource")}
		return func() ephemeral.EphemeralResource { return adapter }
	})
}

func (e ephemeralAdapter[C]) Metadata(
	_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse,
) {
	resp.TypeName = e.source.typeName
}

func (e ephemeralAdapter[C]) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	attributes, blocks := frameworkSchema[schema.Attribute, schema.Block](e.source.DataSource.Schema)
	resp.Schema = schema.Schema{Description: e.source.Doc, Attributes: attributes, Blocks: blocks}
}

func (e ephemeralAdapter[C]) ValidateConfig(
	_ context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse,
) {
	e.source.validate(Report{&resp.Diagnostics}, req.Config.Raw)
}

func (e ephemeralAdapter[C]) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	e.source.lookUp(ctx, Report{&resp.Diagnostics}, req.Config.Raw, &resp.Result.Raw)
}
