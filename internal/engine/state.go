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

	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/internal/lists"
)

// State is a state file of version 4, the one that all supported engines write.
type State struct {
	// Instances are the managed resources.
	Instances []Instance
	Outputs   map[string]any

	file      map[string]any
	resources []map[string]any
}

// Instance is one object of a managed resource.
type Instance struct {
	Address, Type string
	// Values holds numbers as [json.Number].
	Values map[string]any
	// Unsound is set for a tainted or deposed object.
	Unsound bool
}

// Text returns an attribute as text, or "" if it is null.
func (i Instance) Text(attribute string) string {
	if i.Values[attribute] == nil {
		return ""
	}
	return fmt.Sprint(i.Values[attribute])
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
		state.Outputs[name] = object(output)["value"]
	}
	state.resources = objects(state.file["resources"])
	for _, resource := range state.resources {
		for _, entry := range objects(resource["instances"]) {
			if resource["mode"] == "managed" {
				state.Instances = append(state.Instances, instanceOf(resource, entry))
			}
		}
	}
	return state, nil
}

// Served are the instances of Settle's providers.
func (s *State) Served() []Instance {
	return lists.Where(s.Instances, func(instance Instance) bool { return Serves(instance.Type) })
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

func instanceOf(resource, entry map[string]any) Instance {
	kind, _ := resource["type"].(string)
	address := fmt.Sprintf("%s.%s", kind, resource["name"])
	if module, nested := resource["module"].(string); nested {
		address = module + "." + address
	}
	switch key := entry["index_key"].(type) {
	case string:
		address += "[" + hcltext.Quote(key) + "]"
	case json.Number:
		address += "[" + key.String() + "]"
	}
	return Instance{
		Address: address, Type: kind, Values: object(entry["attributes"]),
		Unsound: entry["status"] == "tainted" || entry["deposed"] != nil,
	}
}

func object(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

func objects(value any) []map[string]any {
	items, _ := value.([]any)
	return lists.Each(items, object)
}
