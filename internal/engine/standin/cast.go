package standin

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/engine/standin/pure"
	"github.com/settle/settle/internal/engine/standin/usage"
	"github.com/settle/settle/internal/lists"
)

// Single blocks are handed to a provider of this name, where their own provider is not played as a whole.
const (
	LocalName = "settlestandin"
	ownSource = "hashicorp/" + LocalName
)

// RemoteStateType is the one type of the engines themselves that reads from outside.
const RemoteStateType = "terraform_remote_state"

// Script is what to cast stand-ins for.
type Script struct {
	Calls []*config.Call
	// Sources are all the providers that the modules and their tests need.
	Sources []string
	// Stored are the states that the engine may open.
	Stored []*engine.State
	Given  given.File
	// Existing are the configurations whose outputs a remote state may read.
	Existing []Existing
	// Real leaves all that is not overridden to the real providers.
	Real bool
	// KeepsState is for a state that real providers wrote, whose values then count for more than made-up ones.
	KeepsState bool
	Speed      float64

	// Session runs the engine as the user has set it up, for the Installer.
	Session   engine.Session
	Installer *Installer
	// Lock is the content of the user's lock file, and PluginDirs are folders that may hold providers.
	Lock       []byte
	PluginDirs []string
}

// Cast is the stand-ins of one configuration.
type Cast struct {
	// Specs are by source.
	Specs map[string]*Spec
	List  []StandIn
	// Matched are the given targets that the configuration has.
	Matched []given.Target

	script   Script
	sites    []*usage.Site
	findings *usage.Findings
	real     map[string]*installed
	// stored holds the instances in the states, by the address of their block.
	stored map[string][]engine.Instance
}

// IsPure reports whether a provider only computes.
func IsPure(source string) bool {
	_, isPure := pure.Provider(source, nil)
	return isPure
}

// IsOther reports whether a provider could reach something real.
func IsOther(source string) bool {
	_, simulated := engine.ProviderOf(source)
	return !simulated && source != config.Builtin && !IsPure(source)
}

// NewCast decides what stands in for what.
func NewCast(ctx context.Context, script Script) (*Cast, error) {
	c := &Cast{Specs: map[string]*Spec{}, script: script, sites: usage.Sites(script.Calls)}
	for _, site := range c.sites {
		site.MadeUp = c.playsWhole(sourceOf(site)) || !script.Real && needsRedirect(site) ||
			len(c.overridesOf(site)) > 0
	}
	c.findings = usage.Trace(script.Calls, c.sites)
	c.indexStored()
	c.castProviders(ctx)
	for _, site := range c.sites {
		if err := c.castSite(site); err != nil {
			return nil, err
		}
	}
	c.castStored()
	c.castFunctions()
	return c, cmp.Or(ctx.Err(), c.refuseStrayArguments())
}

func sourceOf(site *usage.Site) string { return site.Blocks[0].Source }

func (c *Cast) playsWhole(source string) bool { return !c.script.Real && IsOther(source) }

// needsRedirect is for a remote state, and for a type that is newer than Settle's version of a pure provider.
func needsRedirect(site *usage.Site) bool {
	provider, isPure := pure.Provider(sourceOf(site), nil)
	return site.Type() == RemoteStateType || isPure && !provider.Has(site.Mode(), site.Type())
}

// playedBy is the source of the provider that makes up a site's values.
func (c *Cast) playedBy(site *usage.Site) string {
	if c.playsWhole(sourceOf(site)) {
		return sourceOf(site)
	}
	return ownSource
}

func (c *Cast) specOf(source string) *Spec {
	if c.Specs[source] == nil {
		c.Specs[source] = &Spec{Source: source, Schema: newProviderSchema(), Shapes: map[string]*usage.Shape{}}
		c.Specs[source].KeepsState = c.script.KeepsState
	}
	return c.Specs[source]
}

// castProviders makes a spec for each provider that is not a cloud's, with its real program if that can be had.
func (c *Cast) castProviders(ctx context.Context) {
	sources := slices.Clone(c.script.Sources)
	for _, state := range c.script.Stored {
		for _, instance := range slices.Concat(state.Instances, state.Data) {
			sources = append(sources, instance.Source)
		}
	}
	c.real = map[string]*installed{}
	var mu sync.Mutex
	var installs sync.WaitGroup
	for _, source := range slices.Compact(slices.Sorted(slices.Values(sources))) {
		switch {
		case source == ownSource:
			c.specOf(source)
		case c.script.Real:
		case IsPure(source):
			c.Specs[source] = &Spec{Source: source, Speed: c.script.Speed}
		case IsOther(source):
			c.specOf(source)
			if c.isUsed(source) {
				installs.Go(func() {
					real := c.script.Installer.install(ctx, c.orderFor(source))
					mu.Lock()
					defer mu.Unlock()
					c.real[source] = real
				})
			}
		}
	}
	installs.Wait()
}

func (c *Cast) isUsed(source string) bool {
	return len(c.findings.Functions[source]) > 0 ||
		slices.ContainsFunc(c.sites, func(site *usage.Site) bool { return sourceOf(site) == source })
}

func (c *Cast) orderFor(source string) order {
	o := order{session: c.script.Session, address: source, lock: c.script.Lock, dirs: c.script.PluginDirs}
	var versions []string
	for _, call := range c.script.Calls {
		for _, pin := range call.Pins {
			if pin.Source == source {
				o.address, versions = pin.Address, append(versions, pin.Versions)
			}
		}
	}
	o.versions = strings.Join(slices.Compact(slices.Sorted(slices.Values(lists.Without(versions, "")))), ", ")
	return o
}

// schemaOf returns a type's schema within a spec, and whether it is the real one.
func (c *Cast) schemaOf(source, mode, typeName string) (schema *tfjson.Schema, isReal bool) {
	schemas := schemasOf(c.specOf(source).Schema, mode)
	var real *tfjson.Schema
	if provider := c.real[source]; provider != nil {
		real = schemasOf(provider.schema, mode)[typeName]
	}
	if schemas[typeName] == nil {
		schemas[typeName] = &tfjson.Schema{Block: &tfjson.SchemaBlock{}}
		if real != nil {
			schemas[typeName] = adopt(real)
		} else {
			allow(schemas[typeName].Block, "id")
		}
		allow(schemas[typeName].Block, addressArgument)
	}
	return schemas[typeName], real != nil
}

// isAddressed reports whether an override file can give the site its [addressArgument].
func isAddressed(site *usage.Site) bool {
	return !site.Blocks[0].InCheck && (site.Mode() == "resource" || site.Mode() == "data")
}

func specAddress(site *usage.Site) string {
	if isAddressed(site) {
		return site.Address
	}
	return typeAddress(site.Mode(), site.Type())
}

func (c *Cast) castSite(site *usage.Site) error {
	if !c.script.Real {
		c.listSkipped(site)
	}
	if !site.MadeUp || site.Mode() == "action" {
		return nil
	}
	spec := c.specOf(c.playedBy(site))
	spec.Shapes[specAddress(site)] = usage.Both(spec.Shapes[specAddress(site)], site.Shape)
	schema, isReal := c.schemaOf(spec.Source, site.Mode(), site.Type())
	if !isReal {
		top := inference{isTop: true, isRead: site.Mode() != "resource"}
		for _, body := range site.Bodies() {
			top.widen(schema.Block, config.Native(body), site.Shape)
		}
	}
	detail := "made up, in the shape of its uses"
	if isReal {
		detail = "made up, with its provider's schema"
	}
	if c.script.KeepsState && c.keepStored(site, spec) {
		detail = "values from the state"
	}
	if existing := c.existingFor(site); existing != nil {
		allow(schema.Block, "outputs")
		outputs := cty.ObjectVal(map[string]cty.Value{"outputs": existing.outputsFor(site)})
		spec.Given = append(spec.Given, Values{given.Target(specAddress(site)), typedValue{outputs}, true})
		detail = "the outputs of " + existing.Dir
	}
	if len(c.overridesOf(site)) > 0 {
		detail = "values from " + c.script.Given.Path
	}
	if site.Type() == RemoteStateType {
		c.list(site, RemoteState, detail)
	} else {
		c.list(site, Object, detail)
	}
	return c.castOverrides(site, spec, schema, isReal)
}

func (c *Cast) list(site *usage.Site, kind Kind, detail string) {
	entry := StandIn{Kind: kind, Subject: site.Address, Detail: detail, Place: config.Place(site.Blocks[0].DefRange)}
	if isAddressed(site) {
		entry.Block = site.Address
	}
	c.List = append(c.List, entry)
}

// listSkipped notes what a site loses without being made up.
func (c *Cast) listSkipped(site *usage.Site) {
	var provisioners []string
	for _, body := range site.Bodies() {
		for _, provisioner := range config.Blocks(body, "provisioner", "type") {
			provisioners = append(provisioners, provisioner.Labels[0])
		}
		if site.Type() == "tls_certificate" && !site.MadeUp && config.Attribute(body, "url") != nil {
			c.list(site, Object, "a made-up certificate")
		}
	}
	if len(provisioners) > 0 {
		c.list(site, Provisioner,
			strings.Join(slices.Compact(slices.Sorted(slices.Values(provisioners))), ", ")+" skipped")
	}
}

func (c *Cast) castFunctions() {
	for _, source := range slices.Sorted(maps.Keys(c.findings.Functions)) {
		if !c.playsWhole(source) {
			continue
		}
		spec := c.specOf(source)
		spec.Functions, spec.Schema.Functions = map[string]*usage.Shape{}, map[string]*tfjson.FunctionSignature{}
		real := cmp.Or(c.real[source], &installed{schema: newProviderSchema()})
		for name, shape := range c.findings.Functions[source] {
			if signature := real.schema.Functions[name]; signature != nil {
				spec.Program, spec.Schema.Functions[name] = real.program, signature
				continue
			}
			spec.Functions[name] = shape
			c.List = append(c.List,
				StandIn{Kind: Function, Subject: name + "() of " + source, Detail: "its result is made up"})
		}
	}
}

// Indexed lists the clouds' data sources of whose results the configuration takes an element.
func (c *Cast) Indexed() (types []string) {
	for _, site := range c.sites {
		for _, field := range site.Shape.Fields {
			if field.Indexed && !site.MadeUp {
				types = append(types, site.Type())
			}
		}
	}
	return types
}

// IsInCheck reports whether an instance is the data source of a check block.
func (c *Cast) IsInCheck(address string) bool {
	return slices.ContainsFunc(c.sites, func(site *usage.Site) bool {
		return site.Blocks[0].InCheck && site.Address == given.Target(address).Block()
	})
}

// isWritten reports whether a site's block sets an argument.
func isWritten(site *usage.Site, name string) bool {
	return slices.ContainsFunc(lists.Each(site.Bodies(), config.Native), func(body *hclsyntax.Body) bool {
		return body.Attributes[name] != nil
	})
}
