package tfkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// Fetcher sends a GET to a path of the provider's API, and returns the answer as it came. It can send nothing else.
type Fetcher = func(ctx context.Context, path string) (body []byte, status int, err error)

// Fetcher configures the provider with the arguments of a provider block, with no engine and no request.
func (p Provider[C]) Fetcher(config Object) (Fetcher, error) {
	client, err := p.Configure(p.Schema.complete(p.Schema.coerce(config)), Report{new(diag.Diagnostics)})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, path string) ([]byte, int, error) { return p.Fetch(client, ctx, path) }, nil
}
