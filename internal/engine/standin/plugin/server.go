package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	tfjson "github.com/hashicorp/terraform-json"
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// Server returns the provider as an engine talks to it.
func (p Provider) Server() proto.ProviderServer {
	stopped, stop := context.WithCancel(context.Background())
	return &server{Provider: p, stopped: stopped, stop: stop}
}

type server struct {
	Provider
	idle
	stopped context.Context
	stop    context.CancelFunc
}

func failure(err error) []*proto.Diagnostic {
	if err == nil {
		return nil
	}
	return []*proto.Diagnostic{{Severity: proto.DiagnosticSeverityError, Summary: err.Error()}}
}

func decode(schema *tfjson.Schema, value *proto.DynamicValue) (cty.Value, error) {
	return msgpack.Unmarshal(value.MsgPack, TypeOf(schema.Block))
}

// encode passes on the error of the step that made the value.
func encode(schema *tfjson.Schema, value cty.Value, err error) (*proto.DynamicValue, []*proto.Diagnostic) {
	if err != nil {
		return nil, failure(err)
	}
	packed, err := msgpack.Marshal(value, TypeOf(schema.Block))
	return &proto.DynamicValue{MsgPack: packed}, failure(err)
}

func (s *server) GetProviderSchema(
	context.Context, *proto.GetProviderSchemaRequest,
) (*proto.GetProviderSchemaResponse, error) {
	ofSource := func(source Source) *proto.Schema { return wireSchema(source.Schema) }
	return &proto.GetProviderSchemaResponse{
		ServerCapabilities: &proto.ServerCapabilities{GetProviderSchemaOptional: true, MoveResourceState: true},
		Provider:           wireSchema(cmp.Or(s.Settings, &tfjson.Schema{Block: &tfjson.SchemaBlock{}})),
		ResourceSchemas: eachValue(s.Resources,
			func(r Resource) *proto.Schema { return wireSchema(r.Schema) }),
		DataSourceSchemas:        eachValue(s.DataSources, ofSource),
		EphemeralResourceSchemas: eachValue(s.Ephemerals, ofSource),
		Functions:                s.signatures(),
	}, nil
}

func (s *server) signatures() map[string]*proto.Function {
	return eachValue(s.Functions, func(f Function) *proto.Function { return wireFunction(f.Signature) })
}

func eachValue[T, U any](items map[string]T, change func(T) U) map[string]U {
	changed := map[string]U{}
	for key, item := range items {
		changed[key] = change(item)
	}
	return changed
}

func (s *server) ConfigureProvider(
	_ context.Context, req *proto.ConfigureProviderRequest,
) (*proto.ConfigureProviderResponse, error) {
	if s.Settings == nil {
		return &proto.ConfigureProviderResponse{}, nil
	}
	settings, err := decode(s.Settings, req.Config)
	if err != nil {
		return &proto.ConfigureProviderResponse{Diagnostics: failure(err)}, nil
	}
	warning := &proto.Diagnostic{Severity: proto.DiagnosticSeverityWarning}
	warning.Summary, warning.Detail = s.Configured(settings)
	return &proto.ConfigureProviderResponse{Diagnostics: []*proto.Diagnostic{warning}}, nil
}

func (s *server) StopProvider(context.Context, *proto.StopProviderRequest) (*proto.StopProviderResponse, error) {
	s.stop()
	return &proto.StopProviderResponse{}, nil
}

func (s *server) UpgradeResourceState(
	_ context.Context, req *proto.UpgradeResourceStateRequest,
) (*proto.UpgradeResourceStateResponse, error) {
	state, problems := s.readState(req.TypeName, req.RawState.JSON)
	return &proto.UpgradeResourceStateResponse{UpgradedState: state, Diagnostics: problems}, nil
}

func (s *server) MoveResourceState(
	_ context.Context, req *proto.MoveResourceStateRequest,
) (*proto.MoveResourceStateResponse, error) {
	state, problems := s.readState(req.TargetTypeName, req.SourceState.JSON)
	return &proto.MoveResourceStateResponse{TargetState: state, Diagnostics: problems}, nil
}

func (s *server) ImportResourceState(
	_ context.Context, req *proto.ImportResourceStateRequest,
) (*proto.ImportResourceStateResponse, error) {
	stored, _ := json.Marshal(map[string]string{"id": req.ID}) // Plain data always marshals.
	state, problems := s.readState(req.TypeName, stored)
	imported := []*proto.ImportedResource{{TypeName: req.TypeName, State: state}}
	return &proto.ImportResourceStateResponse{ImportedResources: imported, Diagnostics: problems}, nil
}

// readState keeps what fits the schema, which changes with the configuration and with what can be installed.
func (s *server) readState(typeName string, stored []byte) (*proto.DynamicValue, []*proto.Diagnostic) {
	schema := s.Resources[typeName].Schema
	var attributes map[string]json.RawMessage
	err := json.Unmarshal(stored, &attributes)
	values := map[string]cty.Value{}
	for name, t := range TypeOf(schema.Block).AttributeTypes() {
		values[name] = ReadStored(attributes[name], t)
	}
	for name, nested := range schema.Block.NestedBlocks {
		if values[name].IsNull() {
			values[name] = noBlocks(nested, values[name].Type())
		}
	}
	return encode(schema, cty.ObjectVal(values), err)
}

// ReadStored is an attribute from a state as a value of a type, or null if it is none.
func ReadStored(stored json.RawMessage, t cty.Type) cty.Value {
	if value, err := ctyjson.Unmarshal(stored, t); err == nil {
		return value
	}
	// It was stored with an open type and now has a fixed one, or the reverse.
	value, err := ctyjson.Unmarshal(stored, cty.DynamicPseudoType)
	if err != nil {
		var simple ctyjson.SimpleJSONValue
		err, value = simple.UnmarshalJSON(stored), simple.Value
	}
	if err == nil {
		value, err = convert.Convert(value, t)
	}
	if err != nil {
		return cty.NullVal(t)
	}
	return value
}

func noBlocks(nested *tfjson.SchemaBlockType, t cty.Type) cty.Value {
	empty := cty.NullVal(t)
	switch nested.NestingMode {
	case tfjson.SchemaNestingModeList, tfjson.SchemaNestingModeSet:
		empty, _ = convert.Convert(cty.EmptyTupleVal, t) // An empty collection fits any element type.
	case tfjson.SchemaNestingModeMap:
		empty, _ = convert.Convert(cty.EmptyObjectVal, t)
	default:
	}
	return empty
}

func (s *server) PlanResourceChange(
	_ context.Context, req *proto.PlanResourceChangeRequest,
) (*proto.PlanResourceChangeResponse, error) {
	resource := s.Resources[req.TypeName]
	prior, priorErr := decode(resource.Schema, req.PriorState)
	config, configErr := decode(resource.Schema, req.Config)
	change, err := Change{Prior: prior, Value: config, Private: req.PriorPrivate}, errors.Join(priorErr, configErr)
	if err == nil && !config.IsNull() {
		change, err = resource.Plan(change)
	}
	resp := &proto.PlanResourceChangeResponse{PlannedPrivate: change.Private}
	for _, name := range change.Replace {
		resp.RequiresReplace = append(resp.RequiresReplace, tftypes.NewAttributePath().WithAttributeName(name))
	}
	resp.PlannedState, resp.Diagnostics = encode(resource.Schema, change.Value, err)
	return resp, nil
}

func (s *server) ApplyResourceChange(
	_ context.Context, req *proto.ApplyResourceChangeRequest,
) (*proto.ApplyResourceChangeResponse, error) {
	resource := s.Resources[req.TypeName]
	resp := &proto.ApplyResourceChangeResponse{NewState: req.PlannedState, Private: req.PlannedPrivate}
	if resource.Apply == nil {
		return resp, nil
	}
	prior, priorErr := decode(resource.Schema, req.PriorState)
	state, err := decode(resource.Schema, req.PlannedState)
	if err = errors.Join(priorErr, err); err == nil {
		state, err = resource.Apply(s.stopped, prior, state)
	}
	if resp.NewState, resp.Diagnostics = encode(resource.Schema, state, err); err != nil {
		resp.NewState = req.PriorState
	}
	return resp, nil
}

func (source Source) answer(
	ctx context.Context, config *proto.DynamicValue,
) (*proto.DynamicValue, []*proto.Diagnostic) {
	value, err := decode(source.Schema, config)
	if err == nil {
		value, err = source.Read(ctx, value)
	}
	return encode(source.Schema, value, err)
}

func (s *server) ReadDataSource(
	ctx context.Context, req *proto.ReadDataSourceRequest,
) (*proto.ReadDataSourceResponse, error) {
	state, problems := s.DataSources[req.TypeName].answer(ctx, req.Config)
	return &proto.ReadDataSourceResponse{State: state, Diagnostics: problems}, nil
}

func (s *server) OpenEphemeralResource(
	ctx context.Context, req *proto.OpenEphemeralResourceRequest,
) (*proto.OpenEphemeralResourceResponse, error) {
	result, problems := s.Ephemerals[req.TypeName].answer(ctx, req.Config)
	return &proto.OpenEphemeralResourceResponse{Result: result, Diagnostics: problems}, nil
}

func (s *server) GetFunctions(context.Context, *proto.GetFunctionsRequest) (*proto.GetFunctionsResponse, error) {
	return &proto.GetFunctionsResponse{Functions: s.signatures()}, nil
}

func (s *server) CallFunction(
	ctx context.Context, req *proto.CallFunctionRequest,
) (*proto.CallFunctionResponse, error) {
	result, err := s.Functions[req.Name].answer(ctx, req.Arguments)
	if err != nil {
		return &proto.CallFunctionResponse{Error: &proto.FunctionError{Text: err.Error()}}, nil
	}
	return &proto.CallFunctionResponse{Result: &proto.DynamicValue{MsgPack: result}}, nil
}

func (f Function) answer(ctx context.Context, packed []*proto.DynamicValue) (_ []byte, err error) {
	arguments := make([]cty.Value, len(packed))
	for i, argument := range packed {
		if arguments[i], err = msgpack.Unmarshal(argument.MsgPack, f.ParameterType(i)); err != nil {
			return nil, err
		}
	}
	result, err := f.Call(ctx, arguments)
	if err != nil {
		return nil, err
	}
	return msgpack.Marshal(result, f.Signature.ReturnType)
}
