package testbed

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/settle/settle/internal/tfkit"
)

// Query runs a list block whose config block has this body.
func (b *Bed) Query(typeName, config string) (results []tfprotov6.ListResourceResult, outcome Outcome) {
	b.T.Helper()
	server, _ := b.plugin.ProviderServer.(tfprotov6.ListResourceServer)
	value := b.literal(b.plugin.schemas.ListResourceSchemas[typeName], config)
	outcome = b.command(context.Background(), "", func(c *command) {
		if !c.report(typeName, must(server.ValidateListResourceConfig(c.ctx,
			&tfprotov6.ValidateListResourceConfigRequest{TypeName: typeName, Config: encode(value)})).Diagnostics) {
			return
		}
		request := &tfprotov6.ListResourceRequest{TypeName: typeName, Config: encode(value), IncludeResource: true}
		for result := range must(server.ListResource(c.ctx, request)).Results {
			if c.report(typeName, result.Diagnostics) {
				results = append(results, result)
			}
		}
	})
	return results, outcome
}

// checkQuery requires that a query finds what is listed, and that an import by identity gives the object shown.
func (b *Bed) checkQuery(declared tfkit.Declaration, listed []tfkit.Object) {
	results, outcome := b.Query(declared.Type, "")
	if outcome.Succeeds(); len(results) != len(listed) {
		b.T.Errorf("a query finds %d of the %d %s", len(results), len(listed), declared.Type)
	}
	for _, result := range results {
		other, address := b.OtherUser(), declared.Type+".queried"
		other.importBy(address,
			&tfprotov6.ImportResourceStateRequest{TypeName: declared.Type, Identity: result.Identity}).Succeeds()
		imported := other.state[address].value
		for name, shown := range decode(result.Resource, imported.Type()).AsValueMap() {
			if got := imported.GetAttr(name); !got.RawEquals(shown) {
				b.T.Errorf("%s %s: a query shows %s = %s, and an import by identity gives %s",
					declared.Type, result.DisplayName, name, show(shown), show(got))
			}
		}
	}
}
