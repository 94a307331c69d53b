package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/lists"
)

// sources maps each provider that a module needs to something that needs it.
func sources(module *config.Module) map[string]string {
	needed := map[string]string{}
	for name, source := range module.Sources {
		needed[source] = fmt.Sprintf("%q in required_providers", name)
	}
	for _, provider := range module.Blocks("provider", "name") {
		needed[module.Source(provider.Labels[0])] = config.Place(provider.DefRange)
	}
	for _, use := range slices.Backward(module.Uses()) {
		needed[use.Source] = use.String()
	}
	return needed
}

// sideEffects lists what in a module could reach beyond the simulator.
func sideEffects(module *config.Module) []string {
	var effects []string
	needed := sources(module)
	for _, source := range slices.Sorted(maps.Keys(needed)) {
		if standin.IsOther(source) {
			effects = append(effects, fmt.Sprintf("the provider %s, for %s", source, needed[source]))
		}
	}
	for _, use := range module.Uses() {
		if use.Labels[0] == "terraform_remote_state" ||
			use.Labels[0] == "tls_certificate" && config.Attribute(use.Body, "url") != nil {
			effects = append(effects, use.String()+", which reads from outside")
		}
		if passwordFileOf(use) != nil {
			effects = append(effects, fmt.Sprintf("the %s of %s", passwordFile, use))
		}
	}
	return append(effects, provisioners(module)...)
}

// provisioners describes each provisioner of a module.
func provisioners(module *config.Module) (found []string) {
	for _, use := range module.Uses() {
		for _, provisioner := range config.Blocks(use.Body, "provisioner", "type") {
			found = append(found, fmt.Sprintf("the %s provisioner of %s", provisioner.Labels[0], use))
		}
	}
	for _, removed := range module.Blocks("removed") {
		for _, provisioner := range config.Blocks(removed.Body, "provisioner", "type") {
			found = append(found,
				fmt.Sprintf("the %s provisioner at %s", provisioner.Labels[0], config.Place(provisioner.DefRange)))
		}
	}
	return found
}

// admit refuses modules that the simulator cannot stand in for.
func (b *Sandbox) admit(modules []*config.Module) error {
	// Another build answers for its own types, once it can reach nothing but the proxy.
	unproxied := lists.Where(engine.Ionoscloud.Sources(b.options.OwnAddress), func(source string) bool {
		return b.proxyFor(source) == nil
	})
	if err := config.Unserved(modules, unproxied); err != nil {
		return err
	}
	var effects []string
	for _, module := range modules {
		for source, user := range sources(module) {
			if err := b.wired(source, user); err != nil {
				return err
			}
		}
		effects = append(effects, sideEffects(module)...)
	}
	if len(effects) == 0 || !b.options.NoStandIns {
		return nil
	}
	return fmt.Errorf("the configuration could touch something real, through:\n  %s\n"+
		"Leave out --no-stand-ins to have them stood in for, or pass --allow-side-effects to run them for real",
		strings.Join(effects, "\n  "))
}

func (b *Sandbox) wired(source, user string) error {
	for _, provider := range engine.Providers {
		if source == "hashicorp/"+provider.Type {
			return fmt.Errorf(
				"%s has no provider source: add %s = { source = %q } to the required_providers of its module",
				user,
				provider.Type,
				provider.Official(),
			)
		}
	}
	// An IONOS provider that the engine installs would not go through the proxy. With --own-address that is asked for.
	mayBeInstalled := b.options.AllowSideEffects && (b.options.OwnAddress || source != engine.Ionoscloud.Official())
	if provider, ours := engine.ProviderOf(source); ours && b.Session.Wiring.Binaries[source] == "" && !mayBeInstalled {
		return fmt.Errorf(
			"%s needs the provider %s, which is not among those in use: "+
				"with --providers, put %s in that folder; with --own-address, leave that flag out",
			user,
			source,
			provider.Program(),
		)
	}
	return nil
}
