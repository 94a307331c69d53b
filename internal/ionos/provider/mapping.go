package provider

import (
	"reflect"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// decode maps properties to attributes. Known is what the state or plan has, or nil.
func (fs fields) decode(p cloud.Props, known object) object {
	o := object{}
	for name, f := range fs {
		if f.phases&inRead == 0 || f.sticky && tfkit.Given(known[name]) {
			continue
		}
		property := f.propertyOf(name)
		switch {
		case f.nested == nil && p[property] == nil:
			o[name] = f.fallback
		case f.nested == nil:
			o[name] = p[property]
		case f.single && len(p.Nested(property)) > 0:
			o[name] = []object{f.nested.decode(p.Nested(property), nil)}
		default:
			o[name] = lists.Each(p.Objects(property), func(item cloud.Props) object { return f.nested.decode(item, nil) })
		}
	}
	return o
}

// textOf is the field's value in an entity, as text.
func (f field) textOf(name string, e cloud.Entity) string {
	if f.property == entityID {
		return e.ID
	}
	return e.Properties.String(f.propertyOf(name))
}

// entityID as a property's name stands for the entity's id.
const entityID = "#id"

// entity maps a whole entity, with its id.
func (fs fields) entity(e cloud.Entity) object {
	return fs.decode(e.Properties, nil).With(object{"id": e.ID})
}

// encode maps to properties the attributes that have a value and that a phase sends.
func (fs fields) encode(o object, in phase) cloud.Props {
	p := cloud.Props{}
	for name, f := range fs {
		if value := f.value(o[name]); f.phases&in != 0 && value != nil {
			p[f.propertyOf(name)] = value
		}
	}
	return p
}

// changes maps to properties what an update alters, clearing what it removes.
func (fs fields) changes(prior, planned object) cloud.Props {
	p := cloud.Props{}
	for name, f := range fs {
		// A plan keeps the prior spelling of whatever means the same.
		if f.phases&inUpdate == 0 || planned[name] == tfkit.Unknown || reflect.DeepEqual(prior[name], planned[name]) {
			continue
		}
		value := f.value(planned[name])
		if value == nil && !f.nullable {
			value = emptyLike(prior[name])
		}
		p[f.propertyOf(name)] = value
	}
	return p
}

// value is an attribute as the API takes it, or nil if there is nothing to send.
func (f field) value(value any) any {
	if value == nil || value == tfkit.Unknown || f.nullable && !tfkit.Given(value) {
		return nil
	}
	if f.send != nil {
		return f.send(value)
	}
	if f.nested == nil {
		return value
	}
	items := lists.Each(tfkit.Objects(value), func(item object) cloud.Props { return f.nested.encode(item, inCreate) })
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

// given is a text attribute that the schema may not have.
func given(o object, name string) string {
	value, _ := o[name].(string)
	return value
}
