package testbed

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/tfkit"
)

// plugin is a provider as the bed's engine talks to it. Configuring it again makes
// a new client, which stands for a new process.
type plugin struct {
	tfprotov6.ProviderServer
	name    string
	schemas *tfprotov6.GetProviderSchemaResponse
	bed     *Bed
	before  chan struct{}
	shapes  sync.Map
	// settled holds the inputs that gave an empty plan.
	settled sync.Map
}

// shape is a schema in the forms that the engine needs.
type shape struct {
	spec hcldec.Spec
	typ  cty.Type
}

func (p *plugin) shape(schema *tfprotov6.Schema) shape {
	stored, found := p.shapes.Load(schema)
	if !found {
		stored = shape{spec(schema.Block), ctyType(schema.ValueType())}
		p.shapes.Store(schema, stored)
	}
	known, _ := stored.(shape)
	return known
}

func newPlugin(t testing.TB, name string) *plugin {
	t.Helper()
	provider, found := providers.Named("terraform-provider-" + name)
	if !found {
		t.Fatalf("no provider is called %q", name)
	}
	p := &plugin{name: name, before: make(chan struct{}, 1)}
	engineArgs := func() ([]string, error) { return p.bed.EngineArgs, nil }
	p.ProviderServer = provider.Server(tfkit.Environment{
		Version: "test", Getenv: p.getenv, Transport: p, EngineArgs: engineArgs,
	})
	p.schemas = must(p.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{}))
	for _, problem := range p.schemas.Diagnostics {
		t.Fatalf("%s: %s", problem.Summary, problem.Detail)
	}
	return p
}

func (p *plugin) RoundTrip(request *http.Request) (*http.Response, error) {
	if p.bed.Before != nil {
		p.before <- struct{}{} // A channel, since fake time stands still for a mutex.
		p.bed.Before(request)
		<-p.before
	}
	response, err := p.bed.Sim.RoundTrip(request)
	if err == nil && p.bed.Rewrite != nil {
		body := p.bed.Rewrite(request, string(must(io.ReadAll(response.Body))))
		response.Body, response.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
	}
	return response, err
}

func (p *plugin) getenv(name string) string {
	if value, set := p.bed.Env[name]; set {
		return value
	}
	return map[string]string{
		"HCLOUD_TOKEN": Token, "HCLOUD_ENDPOINT": origin + sim.HcloudPath, "HETZNER_ENDPOINT": origin + sim.HetznerPath,
		"IONOS_TOKEN": Token, "IONOS_API_URL": origin + sim.IonosPath,
		"IONOS_S3_ACCESS_KEY": Token, "IONOS_S3_SECRET_KEY": Token,
	}[name]
}

// Environment lets a command reach the bed's project as its provider does.
func (b *Bed) Environment() tfkit.Environment {
	b.plugin.bed = b
	return tfkit.Environment{Version: "test", Getenv: b.plugin.getenv, Transport: b.plugin}
}

// must is for calls that fail only through a mistake in the bed itself.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ctyType(typ tftypes.Type) cty.Type { return must(ctyjson.UnmarshalType(must(json.Marshal(typ)))) }

func encode(value cty.Value) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: must(msgpack.Marshal(value, value.Type()))}
}

func decode(value *tfprotov6.DynamicValue, typ cty.Type) cty.Value {
	if value == nil {
		return cty.NullVal(typ)
	}
	return must(msgpack.Unmarshal(value.MsgPack, typ))
}

// spec says how to decode a block's HCL.
func spec(block *tfprotov6.SchemaBlock) hcldec.ObjectSpec {
	object := hcldec.ObjectSpec{}
	for _, attr := range block.Attributes {
		object[attr.Name] = &hcldec.AttrSpec{Name: attr.Name, Type: configType(attr), Required: attr.Required}
	}
	for _, nested := range block.BlockTypes {
		switch name := nested.TypeName; nested.Nesting {
		case tfprotov6.SchemaNestedBlockNestingModeList:
			object[name] = &hcldec.BlockListSpec{TypeName: name, Nested: spec(nested.Block)}
		case tfprotov6.SchemaNestedBlockNestingModeSet:
			object[name] = &hcldec.BlockSetSpec{TypeName: name, Nested: spec(nested.Block)}
		default:
			object[name] = &hcldec.BlockSpec{TypeName: name, Nested: spec(nested.Block)}
		}
	}
	return object
}

func configType(attr *tfprotov6.SchemaAttribute) cty.Type {
	if attr.NestedType == nil {
		return ctyType(attr.Type)
	}
	fields := map[string]cty.Type{}
	var optional []string
	for _, field := range attr.NestedType.Attributes {
		if fields[field.Name] = configType(field); !field.Required {
			optional = append(optional, field.Name)
		}
	}
	switch object := cty.ObjectWithOptionalAttrs(fields, optional); attr.NestedType.Nesting {
	case tfprotov6.SchemaObjectNestingModeList:
		return cty.List(object)
	case tfprotov6.SchemaObjectNestingModeSet:
		return cty.Set(object)
	default:
		return object
	}
}

// contradiction says where a later value breaks what a plan promised, or returns "".
func contradiction(at string, planned, later cty.Value) string {
	typ := planned.Type()
	switch {
	case !planned.IsKnown(), planned.RawEquals(later):
		return ""
	case planned.IsNull() || later.IsNull() || !later.IsKnown():
	case typ.IsSetType() && !planned.IsWhollyKnown():
		for _, member := range later.AsValueSlice() {
			fits := false
			for _, candidate := range planned.AsValueSlice() {
				fits = fits || contradiction(at, candidate, member) == ""
			}
			if !fits {
				return fmt.Sprintf("%s: %s fits no planned member", at, show(member))
			}
		}
		return ""
	case typ.IsObjectType(), (typ.IsListType() || typ.IsMapType()) && planned.LengthInt() == later.LengthInt():
		others := later.ElementIterator()
		for members := planned.ElementIterator(); members.Next() && others.Next(); {
			key, member := members.Element()
			_, other := others.Element()
			if found := contradiction(at+"."+show(key), member, other); found != "" {
				return found
			}
		}
		return ""
	}
	return fmt.Sprintf("%s: %s, then %s", at, show(planned), show(later))
}
