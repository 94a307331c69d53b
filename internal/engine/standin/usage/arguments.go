package usage

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine"
)

// cloudArguments say, by an argument's name, what a cloud accepts there.
var cloudArguments = map[engine.Provider]func(name string) Shape{
	engine.Hcloud:     hcloudArgument,
	engine.Ionoscloud: ionoscloudArgument,
}

func text(format Format) Shape { return Shape{Kind: Text, Format: format} }

func example(value string) Shape { return Shape{Kind: Text, Example: value} }

func listOf(element Shape) Shape { return Shape{Kind: List, Element: &element} }

func hcloudArgument(name string) Shape {
	switch name {
	case "source_ips", "destination_ips":
		return listOf(text(CIDR))
	case "ip_range", "destination":
		return text(CIDR)
	case "ip", "gateway":
		return Shape{Kind: Text, Format: IPv4, Example: "10.0.1.10"}
	case "subnet_id":
		return example("4711-10.0.1.0/24")
	case "public_key":
		return text(PublicKey)
	case "private_key":
		return text(PrivateKey)
	case "certificate":
		return text(Certificate)
	case "ssh_keys":
		return listOf(Shape{Kind: Text})
	case "labels":
		return Shape{Kind: Map}
	case "location", "home_location":
		return example("fsn1")
	case "network_zone":
		return example("eu-central")
	case "server_type":
		return example("cx23")
	case "image", "id", "ipv4", "ipv6":
		return text(Digits)
	}
	return idArgument(name, Digits)
}

func ionoscloudArgument(name string) Shape {
	switch name {
	case "lan", "lan_id", "listener_lan", "target_lan":
		return example("1")
	case "location":
		return example("de/fra")
	case "ssh_keys":
		return listOf(text(PublicKey))
	case "source_ip", "target_ip":
		return text(IPv4)
	case "id":
		return text(UUID)
	}
	return idArgument(name, UUID)
}

func idArgument(name string, format Format) Shape {
	switch {
	case strings.HasSuffix(name, "_id"):
		return text(format)
	case strings.HasSuffix(name, "_ids"):
		return listOf(text(format))
	}
	return Shape{}
}

// KindOf is the kind of a type. An object has none.
func KindOf(t cty.Type) Kind {
	switch {
	case t == cty.String:
		return Text
	case t == cty.Number:
		return Number
	case t == cty.Bool:
		return Bool
	case t.IsListType() || t.IsSetType():
		return List
	case t.IsMapType():
		return Map
	}
	return ""
}

// expectConstraint notes the type of the variable that a value is passed to.
func (f *flow) expectConstraint(constraint hcl.Expression) {
	if t, _, problems := typeexpr.TypeConstraintWithDefaults(constraint); !problems.HasErrors() {
		f.expectType(t)
	}
}

func (f *flow) expectType(t cty.Type) {
	switch f.as(KindOf(t)); {
	case f == nil:
	case t.IsCollectionType():
		f.element().expectType(t.ElementType())
	case t.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			if !t.AttributeOptional(name) {
				f.field(name).expectType(t.AttributeType(name))
			}
		}
	}
}
