package tfkit

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/settle/settle/internal/lists"
)

// refresh merges what was read into the prior state. Where both mean the same,
// the prior spelling stays.
func (s Schema) refresh(prior, live Object) Object {
	state := make(Object, len(s))
	for name, attr := range s {
		value, read := live[name]
		switch {
		case read && prior == nil && attr.kind == stringKind && !isEmpty(value):
			state[name] = value // A new member has no spelling to keep.
		case read:
			state[name] = attr.refresh(prior[name], value)
		case prior[name] == nil && attr.fallback != nil:
			state[name] = attr.fallback
		default:
			state[name] = prior[name]
		}
	}
	return state
}

func (a Attr) refresh(prior, live any) any {
	switch {
	case a.kind == objectKind && live != nil:
		if prior != nil {
			live = a.essential(live)
		}
		return a.fields.refresh(toObject(prior), toObject(live))
	case prior == nil && (a.computed || a.required || a.zeroWritten) && !a.holdsObjects():
		return live
	case a.holdsObjects() && !isEmpty(live):
		return a.refreshMembers(prior, live)
	case a.means(prior, live) && (prior != nil || !a.computed):
		return prior
	case a.isSequence() && live != nil:
		return a.refreshMembers(prior, live)
	default:
		return live
	}
}

func (a Attr) refreshMembers(prior, live any) any {
	state := make([]any, len(items(live)))
	for i, member := range items(live) {
		was := a.counterpart(member, i, items(prior), func(candidate any) bool {
			return a.elem.means(candidate, member)
		})
		state[i] = a.elem.refresh(was, member)
	}
	if a.kind == listKind && a.unordered && a.matches(prior, state, a.elem.identical) {
		return prior
	}
	return state
}

// fill completes a plan: what was unknown takes the value read, or null. What was
// known stays, as the engine demands; the next refresh shows any later change.
func (s Schema) fill(planned, live Object) Object {
	state := make(Object, len(s))
	for name, attr := range s {
		state[name] = attr.fill(planned[name], live[name])
	}
	return state
}

func (a Attr) fill(planned, live any) any {
	switch {
	case planned == Unknown:
		return a.refresh(nil, live)
	case isKnown(planned):
		return planned
	case a.kind == objectKind:
		return a.fields.fill(toObject(planned), toObject(live))
	case a.holdsObjects():
		state := make([]any, len(items(planned)))
		for i, member := range items(planned) {
			read := a.counterpart(member, i, items(live), func(candidate any) bool {
				return a.elem.honours(member, member, candidate)
			})
			state[i] = a.elem.fill(member, read)
		}
		return state
	default:
		return live
	}
}

// owned returns the ids of children that an object holds, which even a failed update must not lose.
func (s Schema) owned(live Object) Object {
	ids := Object{}
	for name, value := range live {
		if s[name].owns {
			ids[name] = value
		}
	}
	return ids
}

// honours reports whether what was read is what the plan promised for everything
// that the configuration decides.
func (a Attr) honours(planned, config, live any) bool {
	switch {
	case planned == Unknown, a.link, a.computed && a.fallback == nil && a.isUnset(config):
		return true
	case a.kind == objectKind && planned != nil && live != nil:
		return len(a.fields.broken(toObject(planned), toObject(config), a.essential(live))) == 0
	case a.holdsObjects() && a.isOrdered():
		for i, member := range items(planned) {
			if i >= len(items(live)) ||
				!a.elem.Required().honours(member, a.counterpart(member, i, items(config), nil), items(live)[i]) {
				return false
			}
		}
		return len(items(planned)) == len(items(live))
	case a.holdsObjects():
		return a.matches(planned, live, func(member, read any) bool {
			wanted := a.counterpart(member, 0, items(config), func(any) bool { return false })
			return a.keyOf(member) == a.keyOf(read) && a.elem.Required().honours(member, wanted, read)
		})
	default:
		return a.means(planned, live)
	}
}

// broken lists the attributes that read back other than planned.
func (s Schema) broken(planned, config, live Object) []string {
	return slices.DeleteFunc(s.names(), func(name string) bool {
		value, read := live[name]
		return !read || s[name].honours(planned[name], config[name], value)
	})
}

// show words a value for a message, with nothing sensitive in it.
func (a Attr) show(value any) string {
	text, err := json.Marshal(a.masked(value))
	if err != nil {
		return fmt.Sprint(a.masked(value))
	}
	return string(text)
}

func (a Attr) masked(value any) any {
	switch {
	case value == nil:
		return nil
	case a.sensitive, a.secret:
		return "(sensitive)"
	case value == Unknown:
		return "(any)"
	case a.kind == objectKind:
		out := Object{}
		for name, field := range toObject(value) {
			if !isEmpty(field) && !a.fields[name].unreadable {
				out[name] = a.fields[name].masked(field)
			}
		}
		return out
	case a.isSequence():
		return lists.Each(items(value), a.elem.masked)
	default:
		return value
	}
}
