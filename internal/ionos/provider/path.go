package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// path is a URL path in which segments such as $server_id stand for attributes.
type path string

const (
	datacenterPath path = "/datacenters/$datacenter_id"
	serverPath          = datacenterPath + "/servers/$server_id"
)

func (p path) attributes() (names []string) {
	for segment := range strings.SplitSeq(string(p), "/") {
		if name, found := strings.CutPrefix(segment, "$"); found {
			names = append(names, name)
		}
	}
	return names
}

func (p path) of(o object) (filled string) {
	for _, segment := range strings.Split(string(p), "/")[1:] {
		if name, found := strings.CutPrefix(segment, "$"); found {
			segment = o.String(name)
		}
		filled = cloud.Join(filled, segment)
	}
	return filled
}

func (p path) ref(o object) cloud.Ref { return cloud.Ref{Path: p.of(o)} }

func (p path) schema() tfkit.Schema {
	schema := tfkit.Schema{}
	for _, name := range p.attributes() {
		noun := strings.ReplaceAll(strings.TrimSuffix(name, "_id"), "_", " ")
		schema[name] = tfkit.String("The id of the " + noun + " that it belongs to.").Required().Replaces().Check(isID(name))
	}
	return schema
}

// parse reads an import id: an optional "location:", then the path's ids and the
// named ones, joined by "/". Names in brackets may be left off.
func (p path) parse(id string, names ...string) (object, error) {
	names = append(p.attributes(), names...)
	o := object{}
	if location, rest, found := strings.Cut(id, ":"); found && len(location) > 2 && location[2] == '/' {
		o["location"], id = location, rest
	}
	values := lists.Each(strings.Split(id, "/"), tfkit.Clean)
	least := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name[0] == '[' }))
	if len(values) < least || len(values) > len(names) || slices.Contains(values, "") {
		return nil, fmt.Errorf("the import id must have the form %s, with an optional location such as de/fra: in front", strings.Join(names, "/"))
	}
	for i, value := range values {
		o[strings.Trim(names[i], "[]")] = value
	}
	return o, nil
}

func (p path) importID(o object, id string) string {
	return strings.Join(append(lists.Each(p.attributes(), o.String), id), "/")
}
