package tfkit

import (
	"cmp"
	"fmt"
	"slices"
)

// Argument is an attribute or a block of an exported resource.
type Argument struct {
	Name string
	// Value is a plain value, a [Variable], a map, the []Argument of an object, or a []any of those.
	Value           any
	Block, Required bool
	// Unordered is set for a collection whose order does not count.
	Unordered bool
	RefersTo  []string
}

// arguments returns the least that a configuration must say to describe an object. Read is nil if the API hides it.
// Ignored gathers the paths whose values the configuration cannot be known to share with the object.
func (s Schema) arguments(at string, read, wanted Object, ignored *[]string) (arguments []Argument) {
	for _, name := range s.names() {
		a := s[name]
		if !a.settable() || a.unwritten || !a.required && (a.writeOnly && wanted[name] == nil || a.deprecated != "") {
			continue
		}
		a.unreadable = a.unreadable || read == nil && a.required
		value := a.argument(at+name, read[name], wanted[name], ignored)
		if value != nil {
			unordered := !a.isOrdered() && !a.unsorted
			arguments = append(arguments, Argument{name, value, a.block, a.required, unordered, a.refersTo})
		}
	}
	return arguments
}

// argument returns nil for a value that is left unset.
func (a Attr) argument(at string, read, wanted any, ignored *[]string) any {
	variable, asked := wanted.(Variable)
	unread := a.unreadable && !a.block && isEmpty(read)
	switch {
	case isEmpty(read) && (a.kind == objectKind && a.required || a.block && a.unreadable && a.leastItems > 0):
		*ignored = append(*ignored, at)
		return a.hiddenArguments(wanted)
	case unread && a.required && a.usual != nil:
		*ignored = append(*ignored, at)
		return a.usual[0]
	case asked, a.isSecret() && !isEmpty(wanted), unread && (a.resent || a.asked),
		a.required && isEmpty(wanted) && (unread || a.isSecret()):
		*ignored = append(*ignored, at)
		variable.Doc, variable.Type, variable.Sensitive = a.doc, a.hclType(), a.isSecret()
		variable.WriteOnly = a.writeOnly
		variable.Required = variable.Required || a.required || !isEmpty(read)
		return variable
	case unread && (a.replaces && !a.local || !a.isDefault(wanted)):
		*ignored = append(*ignored, at)
	}
	switch {
	case a.required && wanted == nil: // The state does not tell null from empty.
		return a.zero()
	case a.isDefault(wanted):
		return nil
	case a.kind == objectKind:
		nested := a.fields.arguments(at+".", toObject(read), toObject(wanted), ignored)
		if nested != nil || !a.computed {
			return nested
		}
		return nil
	case a.holdsObjects():
		return a.memberArguments(at, items(read), items(wanted), ignored)
	default:
		return wanted
	}
}

// hiddenArguments describes an object that is required, though no read shows it. It is ignored as a whole.
func (a Attr) hiddenArguments(wanted any) any {
	if a.kind == objectKind {
		return a.fields.arguments("", nil, toObject(wanted), new([]string))
	}
	return []any{a.elem.hiddenArguments(cmp.Or(items(wanted)...))}
}

func (a Attr) memberArguments(at string, read, wanted []any, ignored *[]string) any {
	members, blank := make([]any, len(wanted)), true
	var within []string
	for i, member := range wanted {
		was := Object{}
		if i < len(read) {
			was = toObject(read[i])
		}
		nested := a.elem.fields.arguments(fmt.Sprintf("%s[%d].", at, i), was, toObject(member), &within)
		members[i], blank = nested, blank && nested == nil
	}
	// Members with no order have no steady index. And the official provider may read none of a block
	// that it cannot read whole, which must not replace the object.
	if len(within) > 0 && (!a.isOrdered() || a.replaces) {
		within = []string{at}
	}
	*ignored = append(*ignored, within...)
	if blank && (a.computed || a.unreadable) && a.leastItems == 0 {
		return nil
	}
	return members
}

// isDefault reports whether leaving the attribute unset gives this value.
func (a Attr) isDefault(value any) bool {
	switch {
	case value == nil:
		return true
	case a.required, a.zeroWritten:
		return false
	case a.usual != nil:
		return slices.ContainsFunc(a.usual, func(usual any) bool { return a.means(usual, value) })
	case a.fallback != nil:
		return a.means(a.fallback, value)
	case a.revert != nil && a.revert != Unknown:
		return a.means(a.revert, value) || a.kind == stringKind && isEmpty(value)
	case a.kind == boolKind && a.computed: // The cloud may choose true.
		return false
	case a.replaces && !isEmpty(value): // The official provider may not know that it means the same as none.
		return false
	default:
		return a.means(nil, value) || isEmpty(value) && !a.exact
	}
}

func (a Attr) zero() any {
	return map[kind]any{
		stringKind: "", intKind: int64(0), floatKind: 0.0, boolKind: false,
		listKind: []any{}, setKind: []any{}, mapKind: map[string]any{}, objectKind: []Argument{},
	}[a.kind]
}

func (a Attr) hclType() string {
	switch a.kind {
	case stringKind:
		return "string"
	case intKind, floatKind:
		return "number"
	case boolKind:
		return "bool"
	case listKind, setKind:
		return "list(" + a.elem.hclType() + ")"
	case mapKind:
		return "map(" + a.elem.hclType() + ")"
	default:
		return "any"
	}
}
