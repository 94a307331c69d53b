package tfkit

import (
	"context"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// identity names the attributes that tell one object from all others of its type.
func (r Resource[C]) identity() []string {
	if r.Identity != nil || r.ImportID == nil {
		return r.Identity
	}
	return r.ImportID.attributes()
}

// identitySchema holds every part as text, as the official providers' identities do.
func (r Resource[C]) identitySchema() Schema {
	s := Schema{}
	for _, name := range r.identity() {
		attr := r.Schema.attr(name)
		s[name] = String(attr.doc).Optional()
		if attr.required || name == "id" || r.Identity != nil {
			s[name] = s[name].Required()
		}
	}
	return s
}

// identityAdapter serves a resource that can be imported.
type identityAdapter[C any] struct{ *resourceAdapter[C] }

func (r identityAdapter[C]) IdentitySchema(
	_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse,
) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{}
	for name, attr := range r.identitySchema() {
		resp.IdentitySchema.Attributes[name] = identityschema.StringAttribute{
			RequiredForImport: attr.required, OptionalForImport: attr.optional, Description: attr.doc,
		}
	}
}

// identify gives an object its identity.
func (r Resource[C]) identify(ctx context.Context, identity *tfsdk.ResourceIdentity, object Object) {
	if identity == nil {
		return
	}
	s, parts := r.identitySchema(), Object{}
	for name, attr := range s {
		if attr.required || Given(object[name]) {
			parts[name] = toString(object[name])
		}
	}
	identity.Raw = s.encode(parts, identity.Schema.Type().TerraformType(ctx))
}

// importIdentity is Import for an identity.
func (r Resource[C]) importIdentity(ctx context.Context, client C, identity Object) (Object, error) {
	if slices.ContainsFunc(r.ImportID.attributes(), func(name string) bool { _, has := identity[name]; return !has }) {
		return identity, nil
	}
	return r.Import(ctx, client, r.ImportID(identity.String))
}

// unstoredIdentities keeps out of the state each identity that the official provider lacks. Terraform cannot
// read such a state with a provider that has no schema for it, so there would be no way back.
type unstoredIdentities struct {
	fullServer
	stored map[string]bool
	// importing holds the types that this process has imported by identity.
	importing *sync.Map
}

func (s unstoredIdentities) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	if req.Identity != nil {
		s.importing.Store(req.TypeName, true)
	}
	return s.fullServer.ImportResourceState(ctx, req)
}

func (s unstoredIdentities) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	resp, err := s.fullServer.ReadResource(ctx, req)
	// Terraform crashes unless the read after an import by identity has one. The next refresh drops it.
	_, importing := s.importing.Load(req.TypeName)
	if resp != nil && !s.stored[req.TypeName] && (!importing || req.CurrentIdentity == nil) {
		resp.NewIdentity = nil
	}
	return resp, err
}

func (s unstoredIdentities) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := s.fullServer.PlanResourceChange(ctx, req)
	if resp != nil && !s.stored[req.TypeName] {
		resp.PlannedIdentity = nil
	}
	return resp, err
}

func (s unstoredIdentities) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := s.fullServer.ApplyResourceChange(ctx, req)
	if resp != nil && !s.stored[req.TypeName] {
		resp.NewIdentity = nil
	}
	return resp, err
}
