package tfkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// identityAdapter serves a resource that has a [Resource.Identity].
type identityAdapter[C any] struct{ *resourceAdapter[C] }

func (r identityAdapter[C]) IdentitySchema(
	_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse,
) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{}
	for name, attr := range r.identitySchema() {
		resp.IdentitySchema.Attributes[name] = identityschema.StringAttribute{
			RequiredForImport: true, Description: attr.doc,
		}
	}
}

func (r *resourceAdapter[C]) identitySchema() Schema {
	s := Schema{}
	for _, name := range r.Identity {
		s[name] = r.Resource.Schema.attr(name)
	}
	return s
}

// identify gives an object its identity, which then never changes.
func (r *resourceAdapter[C]) identify(ctx context.Context, identity *tfsdk.ResourceIdentity, object Object) {
	if identity != nil && identity.Raw.IsFullyNull() {
		identity.Raw = r.identitySchema().encode(object, identity.Schema.Type().TerraformType(ctx))
	}
}
