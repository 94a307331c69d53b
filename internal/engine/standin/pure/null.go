package pure

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/settle/settle/internal/engine/standin/plugin"
)

func nullProvider() plugin.Provider {
	resource := computation{
		attributes: attributes{"id": text, "triggers": optional(textMap)},
		compute: func(context.Context, object) (results, error) {
			return results{"id": fmt.Sprint(rand.Int64())}, nil
		},
	}
	source := computation{
		attributes: attributes{
			"id": text, "inputs": optional(textMap), "outputs": result(textMap), "random": text,
			"has_computed_default": byDefault("default"),
		},
		compute: func(_ context.Context, o object) (results, error) {
			return results{"id": "static", "outputs": o["inputs"], "random": fmt.Sprint(rand.Int64())}, nil
		},
	}
	return plugin.Provider{
		Resources:   map[string]plugin.Resource{"null_resource": resource.resource()},
		DataSources: map[string]plugin.Source{"null_data_source": source.source()},
	}
}
