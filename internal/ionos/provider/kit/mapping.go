package kit

import (
	"reflect"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Decode maps properties to attributes. Known is what the state or plan has, or nil.
func (fs Fields) Decode(p cloud.Props, known tfkit.Object) tfkit.Object {
	o := tfkit.Object{}
	for name, f := range fs {
		if f.phases&InRead == 0 || f.Sticky && tfkit.Given(known[name]) {
			continue
		}
		if value := p.At(f.propertyOf(name)); value != nil || !f.lenient {
			o[name] = f.decode(value)
		}
	}
	return o
}

func (f Field) decode(value any) any {
	one := func(item any) tfkit.Object { return f.nested.Decode(cloud.AsProps(item), nil) }
	switch {
	case value == nil && (f.nested == nil || f.object):
		return f.fallback
	case f.Receive != nil:
		return f.Receive(value)
	case f.nested == nil:
		return value
	case f.object:
		return one(value)
	case f.single && len(cloud.AsProps(value)) > 0:
		return []tfkit.Object{one(value)}
	default:
		items, _ := value.([]any)
		return lists.Each(items, one)
	}
}

// TextOf is the field's value in an entity, as text.
func (f Field) TextOf(name string, e cloud.Entity) string {
	if f.property == EntityID {
		return e.ID
	}
	return e.Properties.String(f.propertyOf(name))
}

// Property is the API's name for one of the fields.
func (fs Fields) Property(name string) string { return fs[name].propertyOf(name) }

// EntityID as a property's name stands for the entity's id.
const EntityID = "#id"

// Entity maps a whole entity, with its id.
func (fs Fields) Entity(e cloud.Entity) tfkit.Object {
	return fs.Decode(e.Properties, nil).With(tfkit.Object{"id": e.ID})
}

// Encode maps to properties the attributes that have a value and that a phase sends.
func (fs Fields) Encode(o tfkit.Object, in Phase) cloud.Props {
	p := cloud.Props{}
	for name, f := range fs {
		if value := f.value(o[name]); f.phases&in != 0 && value != nil {
			p.Put(f.propertyOf(name), value)
		}
	}
	return p
}

// Changes maps to properties what an update alters, clearing what it removes.
func (fs Fields) Changes(prior, planned tfkit.Object) cloud.Props {
	p := cloud.Props{}
	for name, f := range fs {
		// A plan keeps the prior spelling of whatever means the same.
		if f.phases&InUpdate == 0 || planned[name] == tfkit.Unknown || reflect.DeepEqual(prior[name], planned[name]) {
			continue
		}
		value := f.value(planned[name])
		if value == nil && !f.nullable {
			value = emptyLike(prior[name])
		}
		p.Put(f.propertyOf(name), value)
	}
	return p
}

// value is an attribute as the API takes it, or nil if there is nothing to send.
func (f Field) value(value any) any {
	if value == nil || value == tfkit.Unknown || f.nullable && !tfkit.Given(value) {
		return nil
	}
	if f.Send != nil {
		return f.Send(value)
	}
	if f.nested == nil {
		return value
	}
	if object, alone := value.(tfkit.Object); alone {
		return f.nested.Encode(object, InCreate)
	}
	items := lists.Each(tfkit.Objects(value), func(item tfkit.Object) cloud.Props {
		return f.nested.Encode(item, InCreate)
	})
	if f.single {
		return items[0]
	}
	return items
}

func emptyLike(value any) any {
	switch value.(type) {
	case string:
		return ""
	case []any:
		return []any{}
	case map[string]any:
		return map[string]any{}
	default:
		return nil
	}
}

// TextAt is a text attribute that the schema may not have.
func TextAt(o tfkit.Object, name string) string {
	value, _ := o[name].(string)
	return value
}
