package tfkit

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// frameworkSchema builds the framework's attributes and blocks. Its schema packages
// for resources, data sources, providers and actions accept each other's, so A and
// B are the interfaces of whichever is wanted.
func frameworkSchema[A, B any](s Schema) (map[string]A, map[string]B) {
	attributes, blocks := map[string]A{}, map[string]B{}
	for name, a := range s {
		if a.block {
			blocks[name], _ = any(a.frameworkBlock()).(B)
		} else {
			attributes[name], _ = any(a.frameworkAttribute()).(A)
		}
	}
	return attributes, blocks
}

func (a Attr) frameworkBlock() schema.Block {
	if a.kind == objectKind {
		attributes, blocks := frameworkSchema[schema.Attribute, schema.Block](a.fields)
		return schema.SingleNestedBlock{
			Attributes: attributes, Blocks: blocks, Description: a.description(), DeprecationMessage: a.deprecated,
		}
	}
	var object schema.NestedBlockObject
	object.Attributes, object.Blocks = frameworkSchema[schema.Attribute, schema.Block](a.elem.fields)
	if a.kind == listKind {
		return schema.ListNestedBlock{
			NestedObject: object, Description: a.description(), DeprecationMessage: a.deprecated,
		}
	}
	return schema.SetNestedBlock{NestedObject: object, Description: a.description(), DeprecationMessage: a.deprecated}
}

func (a Attr) frameworkAttribute() schema.Attribute {
	r, o, c, s, doc, old := a.required, a.optional, a.computed, a.sensitive, a.description(), a.deprecated
	var nested schema.NestedAttributeObject
	if a.holdsObjects() && !a.plain {
		nested.Attributes, _ = frameworkSchema[schema.Attribute, schema.Block](a.elem.fields)
	}
	switch {
	case a.kind == stringKind:
		return schema.StringAttribute{
			Required: r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
			WriteOnly: a.writeOnly,
		}
	case a.kind == intKind:
		return schema.Int64Attribute{
			Required: r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
		}
	case a.kind == floatKind:
		return schema.Float64Attribute{
			Required: r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
		}
	case a.kind == boolKind:
		return schema.BoolAttribute{
			Required: r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
		}
	case a.kind == objectKind:
		fields, _ := frameworkSchema[schema.Attribute, schema.Block](a.fields)
		return schema.SingleNestedAttribute{
			Attributes: fields,
			Required:   r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
		}
	case a.kind == mapKind:
		return schema.MapAttribute{
			ElementType: a.elem.frameworkType(),
			Required:    r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
		}
	case a.kind == listKind && nested.Attributes != nil:
		return schema.ListNestedAttribute{
			NestedObject: nested,
			Required:     r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
		}
	case a.kind == listKind:
		return schema.ListAttribute{
			ElementType: a.elem.frameworkType(),
			Required:    r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
		}
	case nested.Attributes != nil:
		return schema.SetNestedAttribute{
			NestedObject: nested,
			Required:     r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
		}
	default:
		return schema.SetAttribute{
			ElementType: a.elem.frameworkType(),
			Required:    r, Optional: o, Computed: c, Sensitive: s, Description: doc, DeprecationMessage: old,
		}
	}
}

func (a Attr) frameworkType() attr.Type {
	switch a.kind {
	case stringKind:
		return types.StringType
	case intKind:
		return types.Int64Type
	case floatKind:
		return types.Float64Type
	case boolKind:
		return types.BoolType
	case listKind:
		return types.ListType{ElemType: a.elem.frameworkType()}
	case setKind:
		return types.SetType{ElemType: a.elem.frameworkType()}
	case mapKind:
		return types.MapType{ElemType: a.elem.frameworkType()}
	default:
		fields := make(map[string]attr.Type, len(a.fields))
		for name, field := range a.fields {
			fields[name] = field.frameworkType()
		}
		return types.ObjectType{AttrTypes: fields}
	}
}

// description adds to the text what the attribute's rules imply.
func (a Attr) description() string {
	parts := []string{a.doc}
	if !isEmpty(a.fallback) && a.kind != objectKind {
		parts = append(parts, fmt.Sprintf("Default: `%v`.", a.fallback))
	}
	if a.block && a.leastItems > 0 {
		parts = append(parts, "Required.")
	}
	if a.mostItems > 0 {
		parts = append(parts, fmt.Sprintf("At most %d.", a.mostItems))
	}
	if a.replaces {
		parts = append(parts, "A change replaces the object.")
	}
	return strings.Join(parts, " ")
}
