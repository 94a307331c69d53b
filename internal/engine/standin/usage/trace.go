package usage

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
)

// Site is a resource or data source in one call of its module.
type Site struct {
	// Address has no instance keys.
	Address string
	Call    *config.Call
	// Blocks are its block, and then any that override it.
	Blocks []config.Use
	// MadeUp is set if a stand-in serves it.
	MadeUp bool
	Shape  *Shape
}

// Type is the resource type.
func (s *Site) Type() string { return s.Blocks[0].Labels[0] }

// Mode is "resource", "data", "ephemeral" or "action".
func (s *Site) Mode() string { return s.Blocks[0].Type }

// Repetition is "count", "for_each" or "".
func Repetition(bodies ...hcl.Body) string {
	for _, body := range bodies {
		for _, name := range []string{"count", "for_each"} {
			if config.Attribute(body, name) != nil {
				return name
			}
		}
	}
	return ""
}

// Bodies are those of its blocks.
func (s *Site) Bodies() (bodies []hcl.Body) {
	for _, block := range s.Blocks {
		bodies = append(bodies, block.Body)
	}
	return bodies
}

// Sites lists the resources and data sources of all calls.
func Sites(calls []*config.Call) []*Site {
	var sites []*Site
	for _, call := range calls {
		byName := map[string]*Site{}
		for _, use := range call.Uses() {
			if byName[use.Name()] == nil {
				site := &Site{Address: call.Prefix() + use.Name(), Call: call}
				site.Shape = &Shape{origin: Origin{Site: site}}
				byName[use.Name()], sites = site, append(sites, site)
			}
			byName[use.Name()].Blocks = append(byName[use.Name()].Blocks, use)
		}
	}
	return sites
}

// Findings are what [Trace] learned, besides the sites' shapes.
type Findings struct {
	// Functions holds the shapes of the results of providers' functions, by source and name.
	Functions map[string]map[string]*Shape
	readers   []reader
}

// reader is an argument that depends on made-up values.
type reader struct {
	file        string
	first, last int
	from        []Origin
}

// Behind lists the made-up attributes that the argument on a line of a file depends on.
func (f *Findings) Behind(file string, line int) (from []Origin) {
	for _, r := range f.readers {
		if r.file == filepath.Clean(file) && r.first <= line && line <= r.last {
			from = union(from, r.from)
		}
	}
	return from
}

// tracer follows the expressions of one call of a module.
type tracer struct {
	*Findings
	call     *config.Call
	parent   *tracer
	children map[string]*tracer
	sites    map[string]*Site
	// named holds the expressions of locals, outputs and module arguments, under names such as "local.a".
	named map[string]hclsyntax.Expression
	types map[string]hcl.Expression
	// calls are the bodies of the module blocks.
	calls map[string][]hcl.Body
	known map[string]*flow
}

// Trace fills in the shapes of the sites that are made up, and of the clouds' data sources.
func Trace(calls []*config.Call, sites []*Site) *Findings {
	findings := &Findings{Functions: map[string]map[string]*Shape{}}
	tracers := map[*config.Call]*tracer{}
	for _, call := range calls {
		t := newTracer(findings, call)
		if tracers[call], t.parent = t, tracers[call.Parent]; t.parent != nil {
			t.parent.children[call.Name] = t
		}
	}
	for _, site := range sites {
		tracers[site.Call].sites[site.Blocks[0].Name()] = site
	}
	for _, call := range calls {
		tracers[call].module()
	}
	return findings
}

func newTracer(findings *Findings, call *config.Call) *tracer {
	t := &tracer{
		Findings: findings, call: call, children: map[string]*tracer{}, sites: map[string]*Site{},
		named: map[string]hclsyntax.Expression{}, types: map[string]hcl.Expression{},
		calls: map[string][]hcl.Body{}, known: map[string]*flow{},
	}
	name := func(prefix string, body hcl.Body) {
		for name, attribute := range config.Native(body).Attributes {
			t.named[prefix+"."+name] = attribute.Expr
		}
	}
	for _, locals := range call.Blocks("locals") {
		name("local", locals.Body)
	}
	for _, output := range call.Blocks("output", "name") {
		name("output."+output.Labels[0], output.Body)
	}
	for _, module := range call.Blocks("module", "name") {
		name("module."+module.Labels[0], module.Body)
		t.calls[module.Labels[0]] = append(t.calls[module.Labels[0]], module.Body)
	}
	for _, variable := range call.Blocks("variable", "name") {
		if constraint := config.Attribute(variable.Body, "type"); constraint != nil {
			t.types[variable.Labels[0]] = constraint.Expr
		}
	}
	return t
}

// module visits every expression, so that those which nothing refers to count too.
func (t *tracer) module() {
	for _, use := range t.call.Uses() {
		in := scope{tracer: t, file: use.File.Path}
		in = in.with("self", t.instance(t.sites[use.Name()]))
		if provider, ours := engine.ProviderOf(use.Source); ours {
			in.takes = cloudArguments[provider]
		}
		in.repeated(config.Native(use.Body))
	}
	for _, file := range t.call.Files {
		in := scope{tracer: t, file: file.Path}
		for _, block := range config.Blocks(file.Body, "locals") {
			in.body(config.Native(block.Body))
		}
		for _, kind := range []string{"output", "module", "variable", "check"} {
			for _, block := range config.Blocks(file.Body, kind, "name") {
				in.repeated(config.Native(block.Body))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.types)) {
		t.variable(name)
	}
}

// repeated visits a block that may have count or for_each.
func (in scope) repeated(body *hclsyntax.Body) {
	if count := body.Attributes["count"]; count != nil {
		in.eval(count.Expr).as(Number)
	}
	if forEach := body.Attributes["for_each"]; forEach != nil {
		in = in.withEach(forEach.Expr)
	}
	in.body(body)
}

func (in scope) withEach(collection hclsyntax.Expression) scope {
	return in.with("each", objectOf(map[string]*flow{"value": in.eval(collection).as(Map).element()}))
}

func (in scope) body(body *hclsyntax.Body) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		attribute := body.Attributes[name]
		if name == "ignore_changes" {
			in.ignore(attribute.Expr)
		}
		if name == "depends_on" || name == "ignore_changes" {
			continue
		}
		value := in.eval(attribute.Expr)
		if in.takes != nil {
			value.expect(in.takes(name))
		}
		if from := value.origins(); len(from) > 0 {
			lines := attribute.SrcRange
			in.readers = append(in.readers, reader{in.file, lines.Start.Line, lines.End.Line, from})
		}
	}
	for _, block := range body.Blocks {
		inner := in
		if forEach := block.Body.Attributes["for_each"]; block.Type == "dynamic" && forEach != nil {
			iterator, _ := config.Content(block)
			if chosen := block.Body.Attributes["iterator"]; chosen != nil {
				iterator = hcl.ExprAsKeyword(chosen.Expr)
			}
			inner = in.with(iterator, objectOf(map[string]*flow{"value": in.eval(forEach.Expr).element()}))
		}
		inner.body(block.Body)
	}
}

// ignore notes the attributes in ignore_changes, which must exist as if they were read.
func (in scope) ignore(list hcl.Expression) {
	paths, _ := hcl.ExprList(list) // It may be the word "all".
	for _, path := range paths {
		if steps, problems := hcl.RelTraversalForExpr(path); !problems.HasErrors() {
			in.traverse(in.bound["self"], steps)
		}
	}
}

// once works a named value out the first time. While that is under way it counts as nothing, which ends a cycle.
func (t *tracer) once(name string, work func() *flow) *flow {
	if _, begun := t.known[name]; !begun {
		t.known[name] = nil
		t.known[name] = work()
	}
	return t.known[name]
}

func (t *tracer) value(name string) *flow {
	return t.once(name, func() *flow { return scope{tracer: t}.eval(t.named[name]) })
}

func (t *tracer) variable(name string) *flow {
	return t.once("var."+name, func() *flow {
		if t.parent == nil {
			return nil
		}
		in, call := scope{tracer: t.parent}, "module."+t.call.Name+"."
		value := in.withEach(in.named[call+"for_each"]).eval(in.named[call+name])
		if value != nil && t.types[name] != nil {
			value.expectConstraint(t.types[name])
		}
		return value
	})
}

// outputs is a called module as a value, with only the one output if that is all that is read.
func (t *tracer) outputs(name, only string) *flow {
	child := t.children[name]
	if child == nil {
		return nil
	}
	repeated := Repetition(t.calls[name]...) != ""
	fields := map[string]*flow{}
	for _, output := range child.call.Blocks("output", "name") {
		if name := output.Labels[0]; repeated || only == "" || only == name {
			fields[name] = child.value("output." + name + ".value")
		}
	}
	if repeated {
		return collectionOf(objectOf(fields))
	}
	return objectOf(fields)
}

func (t *tracer) resource(name string) *flow {
	site := t.sites[name]
	if site != nil && Repetition(site.Bodies()...) != "" {
		return collectionOf(t.instance(site))
	}
	return t.instance(site)
}

func (t *tracer) instance(site *Site) *flow {
	switch {
	case site == nil:
		return nil
	case site.MadeUp:
		return either(flowOf(site.Shape), t.arguments(site))
	case site.Mode() == "data" && engine.Serves(site.Type()):
		return flowOf(site.Shape)
	case site.Type() == "terraform_data":
		passed := t.arguments(site).field("input")
		return objectOf(map[string]*flow{"input": passed, "output": passed})
	}
	return nil
}

// arguments are read back as they were passed in.
func (t *tracer) arguments(site *Site) *flow {
	return t.once(site.Address, func() *flow {
		body, in, fields := config.Native(site.Blocks[0].Body), scope{tracer: t}, map[string]*flow{}
		if forEach := body.Attributes["for_each"]; forEach != nil {
			in = in.withEach(forEach.Expr)
		}
		for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
			if !config.IsMeta(name) {
				fields[name] = in.eval(body.Attributes[name].Expr)
			}
		}
		return objectOf(fields)
	})
}
