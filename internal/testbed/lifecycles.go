package testbed

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/tfkit"
)

// Lifecycle is one subject of the samples with one of its variations, in a form that needs no simulator.
type Lifecycle struct {
	// Name is the subject's address and the variation's name, such as "hcloud_volume.it/size".
	Name string
	// Configs are applied in turn. Each holds the subject and all that it refers to.
	Configs []string

	subject string
}

// Lifecycles returns the lifecycle of each subject alone, and with each of its variations.
func (s *Samples) Lifecycles(t testing.TB) (lifecycles []Lifecycle) {
	for _, address := range s.Subjects() {
		for _, v := range append([]variation{{name: "life"}}, s.variations[address]...) {
			versions := append([]string{s.blocks[address]}, v.steps...)
			if len(v.steps) > 0 && !v.final {
				versions = append(versions, s.blocks[address])
			}
			lifecycle, support := Lifecycle{Name: address + "/" + v.name, subject: address}, s.support(t, versions...)
			for _, version := range versions {
				lifecycle.Configs = append(lifecycle.Configs, support+version)
			}
			lifecycles = append(lifecycles, lifecycle)
		}
	}
	return lifecycles
}

// Elsewhere returns a bed whose provider reaches the API that its environment names. The bed's simulator stays idle.
func Elsewhere(t testing.TB, name string, environment tfkit.Environment) *Bed {
	b := &Bed{T: t, Sim: must(sim.New(kernel.Options{})), state: map[string]instance{}, plugin: newPlugin(t, name)}
	provider, _ := providers.Named("terraform-provider-" + name) // newPlugin has found it.
	b.plugin.ProviderServer = provider.Server(environment)
	must(b.plugin.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{}))
	return b
}

// RunLifecycle applies a lifecycle's configurations, each followed by an empty plan,
// and imports the subject at the end.
// It calls applied after each apply, stops at the first problem and destroys nothing.
func (b *Bed) RunLifecycle(ctx context.Context, lifecycle Lifecycle, applied func()) error {
	for i, config := range lifecycle.Configs {
		outcome := b.ApplyUntil(ctx, config)
		if applied(); len(outcome.Errors) > 0 {
			return fmt.Errorf("apply %d fails: %s", i+1, strings.Join(outcome.Errors, "\n"))
		}
		if planned := b.OtherUser().run(ctx, config, false); len(planned.Errors)+len(planned.Changes) > 0 {
			return fmt.Errorf("the plan after apply %d is not empty: %s%s",
				i+1, strings.Join(slices.Concat(planned.Errors, outcome.Warnings), "\n"), b.describe(planned))
		}
	}
	return b.OtherUser().reimport(ctx, lifecycle.subject, lifecycle.Configs[len(lifecycle.Configs)-1])
}

func (b *Bed) reimport(ctx context.Context, address, config string) error {
	id, importable := b.importID(address)
	if !importable {
		return nil
	}
	b.Forget(address)
	outcome := b.Import(address, id)
	if len(outcome.Errors) == 0 {
		outcome = b.run(ctx, config, false)
	}
	if action := outcome.Changes[address]; len(outcome.Errors) > 0 || action != "" && action != "update" {
		return fmt.Errorf("the import fails: %s%s", strings.Join(outcome.Errors, "\n"), b.describe(outcome))
	}
	return nil
}
