package tfkit

import (
	"slices"
	"strconv"
)

// planner builds a plan from the configuration and the prior state alone. The
// engine's proposal is no use: it cannot tell which set member became which.
type planner struct{ links links }

// object plans one object. A nil prior means that it is new.
func (p planner) object(s Schema, at string, prior, config Object) Object {
	planned := make(Object, len(s))
	for name, attr := range s {
		planned[name] = p.value(attr, at+name, prior[name], config[name], prior == nil)
	}
	return planned
}

func (p planner) value(a Attr, at string, prior, config any, isNew bool) any {
	switch {
	case a.writeOnly:
		return nil
	case config == Unknown:
		return Unknown
	case a.isUnset(config):
		return p.unset(a, at, prior, config, isNew)
	case a.kind == objectKind:
		return p.object(a.fields, at+".", toObject(prior), toObject(config))
	case a.holdsObjects():
		return p.members(a, at, items(prior), items(config))
	}
	if a.store != nil && config != prior {
		// With ignore_changes, the engine passes the stored digest as configuration.
		config = a.store(toString(config))
	}
	if !isNew && a.means(prior, config) {
		return prior
	}
	return config
}

func (a Attr) isUnset(config any) bool {
	return config == nil || a.block && a.isSequence() && isEmpty(config)
}

func (p planner) unset(a Attr, at string, prior, config any, isNew bool) any {
	switch {
	case a.fallback != nil:
		if !isNew && a.means(prior, a.fallback) {
			return prior
		}
		return a.fallback
	case a.link && a.block && isNew:
		return config
	case a.computed && isNew:
		return Unknown
	case a.revert != nil && p.links[at] != nil:
		if a.means(prior, a.revert) {
			return prior
		}
		return a.revert
	case a.link && !a.isSequence() && p.links.holds(a, at, prior):
		return a.coerce("")
	case a.link && a.isSequence() && prior != nil:
		return slices.DeleteFunc(slices.Clone(items(prior)), func(member any) bool {
			return p.links.holds(a, at, member)
		})
	case a.computed, !isNew && a.means(prior, config):
		return prior
	default:
		return config
	}
}

func (p planner) members(a Attr, at string, prior, config []any) []any {
	planned := make([]any, len(config))
	for i, member := range config {
		if toObject(member) == nil {
			planned[i] = member
			continue
		}
		plan := func(from any) any {
			return p.object(a.elem.fields, a.memberPath(at, i, member), toObject(from), toObject(member))
		}
		if j := slices.IndexFunc(prior, func(candidate any) bool {
			return a.elem.essence != nil && a.elem.means(candidate, member)
		}); j >= 0 {
			planned[i] = prior[j]
			continue
		}
		planned[i] = plan(a.counterpart(member, i, prior, func(candidate any) bool {
			return a.elem.identical(candidate, plan(candidate))
		}))
	}
	if a.kind == listKind && a.unordered && a.matches(prior, planned, a.elem.identical) {
		return prior
	}
	return planned
}

func (a Attr) memberPath(at string, index int, member any) string {
	if a.key != nil {
		return at + "[" + a.keyOf(member) + "]."
	}
	return at + "[" + strconv.Itoa(index) + "]."
}

// needsReplacement reports whether a value, or one within it, may not change in place.
func (a Attr) needsReplacement(prior, planned any) bool {
	switch {
	case a.replaces:
		return !a.means(prior, planned)
	case a.kind == objectKind:
		from, to := toObject(prior), toObject(planned)
		return from != nil && to != nil && slices.ContainsFunc(a.fields.names(), func(name string) bool {
			return a.fields[name].needsReplacement(from[name], to[name])
		})
	case a.holdsObjects():
		for i, member := range items(planned) {
			if a.elem.needsReplacement(a.counterpart(member, i, items(prior), func(any) bool { return false }),
				member) {
				return true
			}
		}
	}
	return false
}

// adopt returns an imported state as it would be, had the import known the
// unreadable parts of the configuration. Planning against that changes nothing
// that was not asked for.
func (s Schema) adopt(prior, config Object) Object {
	adopted := make(Object, len(s))
	for name, attr := range s {
		adopted[name] = attr.adopt(prior[name], config[name])
	}
	return adopted
}

func (a Attr) adopt(prior, config any) any {
	switch {
	case !isKnown(config) && !a.holdsObjects() && a.kind != objectKind, config == Unknown, a.resent:
		return prior
	case a.shared && !a.isUnset(config):
		return a.elem.among(items(prior), items(config))
	case a.unreadable && a.holdsObjects() && isEmpty(config):
		return config
	case a.unreadable && a.holdsObjects() && a.replaces && isEmpty(prior) && isKnown(config):
		return config // Only a create takes the block, and no read shows it.
	case a.unreadable && !a.holdsObjects() && isKnown(config) && (isEmpty(prior) || a.identical(prior, a.fallback)):
		if planned := (planner{}).value(a, "", prior, config, false); planned != Unknown {
			return planned
		}
		return prior
	case a.kind == objectKind && prior != nil && config != nil:
		return a.fields.adopt(toObject(prior), toObject(config))
	case a.holdsObjects() && prior != nil:
		adopted := []any{}
		for i, member := range items(prior) {
			wanted := a.counterpart(member, i, items(config), func(any) bool { return false })
			if wanted != nil || !a.unreadable || a.key == nil {
				adopted = append(adopted, a.elem.adopt(member, wanted))
			}
		}
		return adopted
	default:
		return prior
	}
}

// among returns the members that mean the same as one of the others.
func (a Attr) among(members, others []any) []any {
	return slices.DeleteFunc(append([]any{}, members...), func(member any) bool {
		return !slices.ContainsFunc(others, func(other any) bool { return a.means(other, member) })
	})
}
