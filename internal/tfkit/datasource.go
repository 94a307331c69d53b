package tfkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/settle/settle/internal/lists"
)

// DataSource is one data source of a provider whose client is a C.
type DataSource[C any] struct {
	// Name is the type's name less the provider's prefix.
	Name       string
	Doc        string
	Deprecated string
	Schema     Schema
	// Read returns what it found. Arguments that it leaves out stay as configured.
	Read func(ctx context.Context, client C, config Object) (Object, error)
}

type dataSourceAdapter[C any] struct {
	DataSource[C]
	host     *host[C]
	typeName string
	// noun is what errors call it.
	noun string
}

func (h *host[C]) serveLookup(d DataSource[C], noun string) *dataSourceAdapter[C] {
	return &dataSourceAdapter[C]{DataSource: d, host: h, typeName: h.Name + "_" + d.Name, noun: noun}
}

func (d *dataSourceAdapter[C]) Metadata(
	_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse,
) {
	resp.TypeName = d.typeName
}

func (d *dataSourceAdapter[C]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: d.Doc, DeprecationMessage: d.Deprecated}
	resp.Schema.Attributes, resp.Schema.Blocks = frameworkSchema[schema.Attribute, schema.Block](d.DataSource.Schema)
}

func (d *dataSourceAdapter[C]) ValidateConfig(
	_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse,
) {
	d.validate(Report{&resp.Diagnostics}, req.Config.Raw)
}

func (d *dataSourceAdapter[C]) validate(report Report, raw tftypes.Value) {
	s := d.DataSource.Schema
	s.check(report, nil, s.decode(raw))
}

func (d *dataSourceAdapter[C]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	d.lookUp(ctx, Report{&resp.Diagnostics}, req.Config.Raw, &resp.State.Raw)
}

func (d *dataSourceAdapter[C]) lookUp(ctx context.Context, report Report, raw tftypes.Value, result *tftypes.Value) {
	s := d.DataSource.Schema
	config := s.decode(raw)
	ctx, leave := d.host.run.Load().activity.Join(ctx)
	defer leave()
	_, err := operate(ctx, report, d.host.Timeout, func(ctx context.Context) error {
		client, err := d.host.client()
		if err != nil {
			return err
		}
		found, err := d.DataSource.Read(ctx, client, config)
		if err == nil {
			*result = s.encode(s.withEmptyValues(config.With(s.coerce(found.spelledAs(config))), false), raw.Type())
		}
		return err
	})
	if err != nil {
		report.failure("Cannot read "+d.noun+" "+d.typeName, d.typeName, err, "")
	}
}

// withEmptyValues replaces the nulls that the plugin SDK does not give, and on which length() or a template would
// fail: a collection is never null, and nor is anything within a [Attr.Plain] one.
func (s Schema) withEmptyValues(found Object, withinPlain bool) Object {
	filled := Object{}
	for name, attr := range s {
		value, plain := found[name], withinPlain || attr.plain
		switch {
		case value == nil && attr.computed && attr.kind != objectKind && (plain || attr.elem != nil):
			value = attr.zero()
		case value != nil && attr.isSequence() && attr.holdsObjects():
			value = lists.Each(Objects(value), func(o Object) any { return attr.elem.fields.withEmptyValues(o, plain) })
		}
		filled[name] = value
	}
	return filled
}
