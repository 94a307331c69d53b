package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/lists"
)

// Login is one configuration of a cloud's provider.
type Login struct {
	Provider engine.Provider
	// Block is the provider block's address, such as "module.a.hcloud.backup". It is empty for
	// the configuration that has no block, and takes all from the environment.
	Block string
	// Settings are the credentials and endpoints that the block sets.
	Settings map[string]any
}

// providerBlock is a block of a cloud's provider, with those that override it.
type providerBlock struct {
	provider     engine.Provider
	call         *config.Call
	label, alias string
	repeated     bool
	// settings holds the source text of each credential and endpoint.
	settings map[string]string
}

func (p *providerBlock) address() string {
	return strings.TrimSuffix(p.call.Prefix()+p.label+"."+p.alias, ".")
}

// providerBlocks lists those of each module once.
func (b *Sandbox) providerBlocks() (blocks []*providerBlock) {
	seen := map[*config.Module]bool{}
	for _, call := range b.calls {
		for _, file := range call.Files {
			for _, block := range config.Blocks(file.Body, "provider", "name") {
				if provider, ours := engine.ProviderOf(call.Source(block.Labels[0])); ours && !seen[call.Module] {
					blocks = mergeBlock(blocks, &providerBlock{provider: provider, call: call}, block, file)
				}
			}
		}
		seen[call.Module] = true
	}
	return blocks
}

func mergeBlock(blocks []*providerBlock, p *providerBlock, block *hcl.Block, file config.File) []*providerBlock {
	p.label, p.settings = block.Labels[0], map[string]string{}
	if alias := config.Attribute(block.Body, "alias"); alias != nil {
		p.alias = config.Literal(alias.Expr)
	}
	if i := slices.IndexFunc(
		blocks,
		func(other *providerBlock) bool { return other.address() == p.address() },
	); i >= 0 {
		p = blocks[i]
	} else {
		blocks = append(blocks, p)
	}
	p.repeated = p.repeated || config.Attribute(block.Body, "for_each") != nil
	for _, name := range slices.Concat(credentials, destinations) {
		// A JSON string is a valid template in the native syntax too.
		if setting := config.Attribute(block.Body, name); setting != nil {
			p.settings[name] = string(setting.Expr.Range().SliceBytes(file.Content))
		}
	}
	return blocks
}

// Logins works out what the configuration gives the clouds' providers, in a sandbox where none of them runs.
func Logins(ctx context.Context, options Options) ([]Login, error) {
	options.AllowSideEffects, options.NoStandIns = false, false
	b, err := prepare(ctx, options)
	if err != nil {
		return nil, err
	}
	var logins []Login
	blocks := b.providerBlocks()
	for _, provider := range engine.Providers {
		hasOwnBlock := slices.ContainsFunc(blocks, func(p *providerBlock) bool {
			return p.provider == provider && p.call.Parent == nil && p.alias == ""
		})
		if !hasOwnBlock && slices.ContainsFunc(provider.Sources(false), b.needs) {
			logins = append(logins, Login{Provider: provider})
		}
	}
	settings, err := b.probe(ctx, blocks)
	for _, block := range blocks {
		logins = append(logins, Login{block.provider, block.address(), settings[block.address()]})
	}
	return logins, err
}

// needs reports whether the configuration or its state has anything of a provider.
func (b *Sandbox) needs(source string) bool {
	return slices.Contains(b.sources, source) || b.Cast.IsStored(source)
}

// probe hands each block's settings to the probe, and plans nothing else.
func (b *Sandbox) probe(ctx context.Context, blocks []*providerBlock) (map[string]map[string]any, error) {
	files, args := map[string]string{}, slices.Concat(b.options.Variables, []string{"-refresh=false", "-lock=false"})
	for i, block := range blocks {
		if len(block.settings) == 0 {
			continue
		}
		if block.repeated {
			return nil, fmt.Errorf("the provider %s has for_each, which cannot be rehearsed: use --base",
				block.address())
		}
		var settings strings.Builder
		for _, name := range slices.Sorted(maps.Keys(block.settings)) {
			fmt.Fprintf(&settings, "    %s = %s\n", name, block.settings[name])
		}
		files[block.call.Dir] += fmt.Sprintf(probeBlocks, standin.ProbeName, i, block.address(), settings.String())
		args = append(args, fmt.Sprintf("-target=%sdata.%s.p%d", block.call.Prefix(), standin.ProbeName, i))
	}
	if len(files) == 0 {
		return nil, nil
	}
	if err := b.installProbe(ctx, files); err != nil {
		return nil, err
	}
	result, err := b.Session.Stream(ctx, "plan", args...)
	if err != nil {
		return nil, err
	}
	return b.readProbes(result)
}

const probeBlocks = `provider %[1]q {
  alias = "p%[2]d"
  block = %[3]q
  settings = {
%[4]s  }
}
data %[1]q "p%[2]d" {
  provider = %[1]s.p%[2]d
}
`

func (b *Sandbox) installProbe(ctx context.Context, files map[string]string) error {
	for dir, content := range files {
		if err := replaceFile(filepath.Join(dir, "settle-probe.tf"), []byte(content), 0o600); err != nil {
			return err
		}
	}
	folder, err := (&standin.Spec{Source: standin.ProbeSource}).Install(b.options.Scratch)
	if err != nil {
		return err
	}
	if b.Session.Wiring, err = b.Session.Wiring.With(
		b.options.Scratch,
		map[string]string{standin.ProbeSource: folder},
	); err != nil {
		return err
	}
	// The engine would write the probe's warnings to its log. And a credential that is missing must not be made up.
	b.Session.Env = lists.Without(engine.Without(b.Session.Env, "TF_LOG"), b.madeUpCredentials...)
	return b.initialise(ctx)
}

func (b *Sandbox) readProbes(result *engine.Result) (map[string]map[string]any, error) {
	settings := map[string]map[string]any{}
	for _, warning := range result.Warnings {
		var probed standin.Probed
		if warning.Summary != standin.ProbeWarning || json.Unmarshal([]byte(warning.Detail), &probed) != nil {
			continue
		}
		if probed.Unknown {
			return nil, fmt.Errorf(
				"the settings of the provider %s are known only during an apply: use --base", probed.Block)
		}
		settings[probed.Block] = probed.Settings
	}
	if len(result.Errors) > 0 {
		return nil, cmp.Or(b.Unfilled(result.Errors), error(b.Shown(result.Errors)))
	}
	return settings, nil
}
