package kit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Path is a URL path in which segments such as $server_id stand for attributes.
type Path string

const (
	DatacenterPath Path = "/datacenters/$datacenter_id"
	ServersPath         = DatacenterPath + "/servers"
	ServerPath          = DatacenterPath + "/servers/$server_id"
)

func (p Path) attributes() (names []string) {
	for segment := range strings.SplitSeq(string(p), "/") {
		if name, found := strings.CutPrefix(segment, "$"); found {
			names = append(names, name)
		}
	}
	return names
}

// Of fills the path with an object's ids.
func (p Path) Of(o tfkit.Object) (filled string) {
	for _, segment := range strings.Split(string(p), "/")[1:] {
		if name, found := strings.CutPrefix(segment, "$"); found {
			segment = o.String(name)
		}
		filled = cloud.Join(filled, segment)
	}
	return filled
}

// LastID returns the object's last id along the path, or else the fallback.
func (p Path) LastID(o tfkit.Object, fallback string) string {
	if names := p.attributes(); len(names) > 0 {
		return o.String(names[len(names)-1])
	}
	return fallback
}

// Ref is the object at the filled path.
func (p Path) Ref(o tfkit.Object) cloud.Ref { return cloud.Ref{Path: p.Of(o)} }

// Schema has a required attribute for each id in the path.
func (p Path) Schema() tfkit.Schema {
	schema := tfkit.Schema{}
	for _, name := range p.attributes() {
		noun := strings.ReplaceAll(strings.TrimSuffix(name, "_id"), "_", " ")
		schema[name] = tfkit.String("The id of the " + noun + " that it belongs to.").
			Required().Replaces().Check(IsID(name)).RefersTo(typesBehind(name)...)
	}
	return schema
}

// typesBehind names the resources that an id in a path belongs to: ionoscloud_nic for nic_id.
func typesBehind(attribute string) []string {
	if attribute == "server_id" {
		return ServerTypes
	}
	return []string{"ionoscloud_" + strings.TrimSuffix(attribute, "_id")}
}

// Parse reads an import id: an optional "location:", then the path's ids and the
// named ones, joined by "/". Names in brackets may be left off.
func (p Path) Parse(id string, names ...string) (tfkit.Object, error) {
	names = append(p.attributes(), names...)
	o := tfkit.Object{}
	if location, rest, found := strings.Cut(id, ":"); found && len(location) > 2 && location[2] == '/' {
		o["location"], id = location, rest
	}
	values := lists.Each(strings.Split(id, "/"), tfkit.Clean)
	least := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name[0] == '[' }))
	if len(values) < least || len(values) > len(names) || slices.Contains(values, "") {
		return nil, fmt.Errorf("the import id must have the form %s, "+
			"with an optional location such as de/fra: in front", strings.Join(names, "/"))
	}
	for i, value := range values {
		o[strings.Trim(names[i], "[]")] = value
	}
	return o, nil
}

// ImportID joins the ids along the path and one more.
func (p Path) ImportID(o tfkit.Object, id string) string {
	return strings.Join(append(lists.Each(p.attributes(), o.String), id), "/")
}

// ServerDepth reaches the rules of a server's NICs.
const ServerDepth = 4
