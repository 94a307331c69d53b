package twin

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/settle/settle/internal/sim/kernel"
)

// Overlay holds the fields in which a live object's answer differed from the simulator's. A field shows the
// live value for as long as the simulator's own stays as it was. So unknown fields always come back, and a
// write shows as on any other object. An overlay is never changed, and may be nil.
type Overlay map[string]Difference

// Difference is one field of an [Overlay]: two values, of which one may be absent, or the differences within.
type Difference struct {
	Modelled json.RawMessage `json:"modelled,omitempty"`
	Live     json.RawMessage `json:"live,omitempty"`
	Within   Overlay         `json:"within,omitempty"`
}

type object = map[string]any

// Compare returns the overlay that turns the simulator's answer into the live one. Both encode as JSON objects.
func Compare(modelled, live any) Overlay {
	modelledFields, _ := plain(modelled).(object)
	liveFields, _ := plain(live).(object)
	return compare(modelledFields, liveFields)
}

func compare(modelled, live object) Overlay {
	overlay := Overlay{}
	for name := range modelled {
		if _, present := live[name]; !present {
			overlay[name] = Difference{Modelled: encode(modelled, name)}
		}
	}
	for name, value := range live {
		own, present := modelled[name]
		ownFields, ownNests := own.(object)
		liveFields, liveNests := value.(object)
		switch {
		case present && reflect.DeepEqual(own, value):
		case ownNests && liveNests && name != "labels" && !isOtherObject(ownFields, liveFields):
			overlay[name] = Difference{Within: compare(ownFields, liveFields), Modelled: encode(ownFields, "id")}
		default:
			overlay[name] = Difference{Modelled: encode(modelled, name), Live: encode(live, name)}
		}
	}
	if len(overlay) == 0 {
		return nil
	}
	return overlay
}

func isOtherObject(a, b object) bool { return !reflect.DeepEqual(a["id"], b["id"]) }

// Apply returns an answer with the live values in it.
func (o Overlay) Apply(answer object) object {
	if len(o) == 0 {
		return answer
	}
	answer = maps.Clone(answer)
	for name, difference := range o {
		switch {
		case difference.Within != nil:
			// Modelled is the nested object's id: what was seen of one server type does not hold for the next.
			nested, nests := plain(answer[name]).(object)
			if nests && slices.Equal(encode(nested, "id"), difference.Modelled) {
				answer[name] = difference.Within.Apply(nested)
			}
		case !slices.Equal(encode(answer, name), difference.Modelled):
		case difference.Live == nil:
			delete(answer, name)
		default:
			answer[name] = plain(difference.Live)
		}
	}
	return answer
}

// Without returns an overlay in which the field at a path shows the simulator's value for good.
func (o Overlay) Without(path ...string) Overlay {
	difference, differs := o[path[0]]
	if !differs {
		return o
	}
	o = maps.Clone(o)
	delete(o, path[0])
	if len(path) > 1 && difference.Within != nil {
		if difference.Within = difference.Within.Without(path[1:]...); len(difference.Within) > 0 {
			o[path[0]] = difference
		}
	}
	return o
}

// Unknown lists the fields that only the live answer had.
func (o Overlay) Unknown() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o)), func(name string) bool {
		return o[name].Modelled != nil || o[name].Live == nil
	})
}

// plain is a value as it decodes from its JSON.
func plain(value any) (decoded any) {
	_ = Decode([]byte(kernel.JSON(value)), &decoded) // What was just encoded decodes.
	return decoded
}

// encode gives a field's JSON with sorted keys, or nil if it is absent.
func encode(fields object, name string) json.RawMessage {
	value, present := fields[name]
	if !present {
		return nil
	}
	return json.RawMessage(kernel.JSON(plain(value)))
}
