package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/internal/lists"
)

// State is a state file of version 4, the one that all supported engines write.
type State struct {
	// Instances are the managed resources, and Data the data sources.
	Instances, Data []Instance
	Outputs         map[string]any
	// SensitiveOutputs are the values of those that are marked so.
	SensitiveOutputs []any

	file      map[string]any
	resources []map[string]any
}

// Instance is one object of a managed resource.
type Instance struct {
	Address, Type string
	// Source is its provider's.
	Source        string
	SchemaVersion uint64
	// Values holds numbers as [json.Number].
	Values map[string]any
	// Sensitive are the values within it that the engine knows to be secret.
	Sensitive []any
	// Unsound is set for a tainted or deposed object.
	Unsound bool
	// CreatesFirst is create_before_destroy.
	CreatesFirst bool
}

// Text returns an attribute as text, or "" if it is null.
func (i Instance) Text(attribute string) string {
	if i.Values[attribute] == nil {
		return ""
	}
	return fmt.Sprint(i.Values[attribute])
}

// TextsAt returns the texts and numbers at a path, which leads into every member of the collections on its way.
func (i Instance) TextsAt(path ...string) []string { return Texts(i.Values, path...) }

// Texts is [Instance.TextsAt] for any value from a state.
func Texts(value any, path ...string) (texts []string) {
	switch value := value.(type) {
	case map[string]any:
		if len(path) > 0 {
			return Texts(value[path[0]], path[1:]...)
		}
		return Texts(slices.Collect(maps.Values(value)))
	case []any:
		for _, item := range value {
			texts = append(texts, Texts(item, path...)...)
		}
		return texts
	case nil, bool:
		return nil
	}
	return []string{fmt.Sprint(value)}
}

// ReadState takes a file that is missing or empty for an empty state.
func ReadState(path string) (*State, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return ParseState(content)
}

// ParseState reads a state file's content.
func ParseState(content []byte) (*State, error) {
	state := &State{Outputs: map[string]any{}}
	if len(bytes.TrimSpace(content)) == 0 {
		return state, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	if err := decoder.Decode(&state.file); err != nil {
		return nil, fmt.Errorf("reading the state: %w", err)
	}
	if state.file["version"] != json.Number("4") {
		return nil, fmt.Errorf("the state has format %v, and Settle reads only format 4", state.file["version"])
	}
	for name, output := range object(state.file["outputs"]) {
		if state.Outputs[name] = object(output)["value"]; object(output)["sensitive"] == true {
			state.SensitiveOutputs = append(state.SensitiveOutputs, state.Outputs[name])
		}
	}
	state.resources = objects(state.file["resources"])
	for _, resource := range state.resources {
		for _, entry := range objects(resource["instances"]) {
			if resource["mode"] == "managed" {
				state.Instances = append(state.Instances, instanceOf(resource, entry))
			} else {
				state.Data = append(state.Data, instanceOf(resource, entry))
			}
		}
	}
	return state, nil
}

// Served are the instances of Settle's providers.
func (s *State) Served() []Instance {
	return lists.Where(s.Instances, func(instance Instance) bool {
		_, served := ProviderOf(instance.Source)
		return served
	})
}

// TypedOutputs are the outputs as the configuration had them.
func (s *State) TypedOutputs() (map[string]cty.Value, error) {
	outputs := map[string]cty.Value{}
	for name, output := range object(s.file["outputs"]) {
		stored, err := json.Marshal(map[string]any{"value": object(output)["value"], "type": object(output)["type"]})
		if err == nil {
			outputs[name], err = ctyjson.Unmarshal(stored, cty.DynamicPseudoType)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the output %s: %w", name, err)
		}
	}
	return outputs, nil
}

// Find returns the instance at an address.
func (s *State) Find(address string) (Instance, bool) {
	found := lists.First(s.Instances, func(instance Instance) bool { return instance.Address == address })
	return found, found.Address != ""
}

// Without returns the state file with the instances at some addresses left out.
func (s *State) Without(addresses []string) ([]byte, error) {
	resources := []any{}
	for _, resource := range s.resources {
		entries := slices.DeleteFunc(objects(resource["instances"]), func(entry map[string]any) bool {
			return resource["mode"] == "managed" && slices.Contains(addresses, instanceOf(resource, entry).Address)
		})
		if len(entries) > 0 {
			kept := maps.Clone(resource)
			kept["instances"] = entries
			resources = append(resources, kept)
		}
	}
	file := maps.Clone(s.file)
	file["resources"] = resources
	return json.Marshal(file)
}

// Amended returns the state file with some attributes added to the managed instances.
func (s *State) Amended(added func(Instance) map[string]any) ([]byte, error) {
	for _, instance := range s.Instances {
		if instance.Values != nil {
			maps.Copy(instance.Values, added(instance))
		}
	}
	return json.Marshal(s.file)
}

func instanceOf(resource, entry map[string]any) Instance {
	kind, _ := resource["type"].(string)
	address := fmt.Sprintf("%s.%s", kind, resource["name"])
	if resource["mode"] == "data" {
		address = "data." + address
	}
	if module, nested := resource["module"].(string); nested {
		address = module + "." + address
	}
	switch key := entry["index_key"].(type) {
	case string:
		address += "[" + hcltext.Quote(key) + "]"
	case json.Number:
		address += "[" + key.String() + "]"
	}
	// The provider reads module.a.provider["HOST/NAMESPACE/TYPE"].alias.
	_, provider, _ := strings.Cut(fmt.Sprint(resource["provider"]), `provider["`)
	provider, _, _ = strings.Cut(provider, `"`)
	version, _ := strconv.ParseUint(fmt.Sprint(entry["schema_version"]), 10, 64) // Where it is missing it is 0.
	return Instance{
		Source: SourceAt(provider), SchemaVersion: version,
		Address: address, Type: kind, Values: object(entry["attributes"]),
		Sensitive:    sensitiveValues(entry),
		Unsound:      entry["status"] == "tainted" || entry["deposed"] != nil,
		CreatesFirst: entry["create_before_destroy"] == true,
	}
}

// sensitiveValues follows the paths that the engine has marked.
func sensitiveValues(entry map[string]any) []any {
	paths, _ := entry["sensitive_attributes"].([]any)
	return lists.Each(paths, func(path any) any {
		value := entry["attributes"]
		for _, step := range objects(path) {
			key := step["value"]
			if step["type"] == "index" {
				key = object(key)["value"]
			}
			items, isList := value.([]any)
			if i, err := strconv.Atoi(fmt.Sprint(key)); isList && err == nil && i < len(items) {
				value = items[i]
			} else if !isList {
				value = object(value)[fmt.Sprint(key)]
			}
		}
		return value
	})
}

func object(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

func objects(value any) []map[string]any {
	items, _ := value.([]any)
	return lists.Each(items, object)
}
