package testbed

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// Open validates and opens an ephemeral resource, whose arguments are literals.
func (b *Bed) Open(typeName, arguments string) (result cty.Value, outcome Outcome) {
	b.T.Helper()
	config := b.literal(b.plugin.schemas.EphemeralResourceSchemas[typeName], arguments)
	outcome = b.command(context.Background(), "", func(c *command) {
		validated := must(c.plugin.ValidateEphemeralResourceConfig(c.ctx,
			&tfprotov6.ValidateEphemeralResourceConfigRequest{TypeName: typeName, Config: encode(config)}))
		if !c.report(typeName, validated.Diagnostics) {
			return
		}
		opened := must(c.plugin.OpenEphemeralResource(c.ctx,
			&tfprotov6.OpenEphemeralResourceRequest{TypeName: typeName, Config: encode(config)}))
		if c.report(typeName, opened.Diagnostics) {
			result = decode(opened.Result, config.Type())
		}
	})
	return result, outcome
}
