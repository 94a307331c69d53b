package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/providers"
)

// Unserved names what the modules ask of the given ionoscloud sources that Settle's provider lacks, such as
// the types of a later official release, and the way out. It is nil if there is nothing.
func Unserved(modules []*Module, sources []string) error {
	provider, _ := providers.Named(engine.Ionoscloud.Program()) // It is in the binary.
	var beyond []string
	for _, module := range modules {
		for _, use := range module.Uses() {
			name := engine.Ionoscloud.Type + "_" + strings.TrimPrefix(use.Labels[0], engine.Ionoscloud.Type+"_")
			_, served := providers.Resource(name)
			served = served || use.Type != "resource" && slices.Contains(provider.DataSources(), name)
			if slices.Contains(sources, use.Source) && !served {
				beyond = append(beyond, use.String())
			}
		}
	}
	if len(beyond) == 0 {
		return nil
	}
	return fmt.Errorf(`these are not among the %d resources and the data sources that Settle serves for IONOS:
  %s
Check their spelling. If they are newer, keep the official provider for them. Declare both in required_providers:
  ionoscloud = { source = %q }
  official   = { source = %q }
set provider = official on the blocks above, and use "settle run --own-address" or
"settle install --own-address". To check the rest, put them in a configuration of their own`,
		len(provider.Resources()), strings.Join(beyond, "\n  "), engine.Ionoscloud.Own(), engine.Ionoscloud.Official())
}
