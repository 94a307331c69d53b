package tfkit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"

	"github.com/settle/settle/internal/converge"
)

// ListResources offers each resource that has a list to Terraform's query command.
func (h *host[C]) ListResources(context.Context) (all []func() list.ListResource) {
	for _, r := range h.Provider.Resources {
		if r.List != nil && r.Import != nil {
			adapter := queryAdapter[C]{h.adapter(r)}
			all = append(all, func() list.ListResource { return adapter })
		}
	}
	return all
}

// queryAdapter serves a [Resource] as a list resource.
type queryAdapter[C any] struct{ *resourceAdapter[C] }

// querySchema has the form that the official IONOS provider gives its list resources.
func (q queryAdapter[C]) querySchema() Schema {
	fields := slices.DeleteFunc(q.Resource.Schema.names(), func(name string) bool {
		a := q.Resource.Schema[name]
		return a.elem != nil || a.kind == objectKind || a.isSecret()
	})
	return Schema{"filters": List("Conditions that must all hold.", Nested("", Schema{
		"field_name":  String("An attribute that holds one plain value.").Required().Check(OneOf(fields...)),
		"field_value": String("The value that it must have.").Required(),
	})).Optional()}
}

func (q queryAdapter[C]) ListResourceConfigSchema(
	_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse,
) {
	resp.Schema.Attributes, _ = frameworkSchema[schema.Attribute, schema.Block](q.querySchema())
}

func (q queryAdapter[C]) ValidateListResourceConfig(
	_ context.Context, req list.ValidateConfigRequest, resp *list.ValidateConfigResponse,
) {
	s := q.querySchema()
	s.check(Report{&resp.Diagnostics}, nil, s.decode(req.Config.Raw))
}

func (q queryAdapter[C]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var diagnostics diag.Diagnostics
	var found []Object
	report, filters := Report{&diagnostics}, q.querySchema().decode(req.Config.Raw).Objects("filters")
	_, err := q.operate(ctx, report, nil, "read", func(ctx context.Context) (err error) {
		found, err = q.query(ctx, filters, req)
		return err
	})
	if err != nil {
		report.failure("Cannot list "+q.typeName, q.typeName, err, "")
		stream.Results = list.ListResultsStreamDiagnostics(diagnostics)
		return
	}
	results := make([]list.ListResult, len(found))
	for i, object := range found {
		results[i] = req.NewListResult(ctx)
		results[i].DisplayName = cmp.Or(toString(object["name"]), q.ImportID(object.String))
		q.identify(ctx, results[i].Identity, object)
		if req.IncludeResource {
			results[i].Resource.Raw = q.Resource.Schema.encode(object, results[i].Resource.Raw.Type())
		}
	}
	stream.Results = slices.Values(results)
}

// query reads the listed objects only where the list may not tell enough.
func (q queryAdapter[C]) query(ctx context.Context, filters []Object, req list.ListRequest) ([]Object, error) {
	client, err := q.host.client()
	if err != nil {
		return nil, err
	}
	listed, err := q.list(ctx, client)
	if err != nil {
		return nil, err
	}
	var found []Object
	for _, object := range listed {
		if req.Limit > 0 && int64(len(found)) == req.Limit {
			break
		}
		lacksIdentity := slices.ContainsFunc(q.Identity, object.Null)
		if req.IncludeResource || len(filters) > 0 || lacksIdentity {
			if object, err = q.readImported(ctx, client, q.ImportID(object.String)); converge.Gone(err) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		if !slices.ContainsFunc(filters, func(filter Object) bool {
			return fmt.Sprint(cmp.Or(object[filter.String("field_name")], any(""))) != filter.String("field_value")
		}) {
			found = append(found, object)
		}
	}
	return found, nil
}
