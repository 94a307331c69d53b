package config

import (
	"maps"
	"slices"
	"strings"
)

// Call is one place in the tree of modules. A module that is called twice has two.
type Call struct {
	*Module
	// Name is the label of the module block in Parent. The root has neither.
	Name     string
	Parent   *Call
	Children map[string]*Call
}

// Prefix is how the addresses in this call start, such as "module.a.module.b.".
func (c *Call) Prefix() string {
	if c.Parent == nil {
		return ""
	}
	return c.Parent.Prefix() + "module." + c.Name + "."
}

// Calls links modules, given by the engine's keys such as "" and "a.b". Parents come first.
func Calls(modules map[string]*Module) []*Call {
	byKey := map[string]*Call{}
	var calls []*Call
	for _, key := range slices.Sorted(maps.Keys(modules)) {
		call := &Call{Module: modules[key], Children: map[string]*Call{}}
		dot := strings.LastIndex(key, ".")
		// The modules that tests run have keys of their own, and no parent.
		if parent := byKey[key[:max(dot, 0)]]; parent != nil {
			call.Name, call.Parent = key[dot+1:], parent
			parent.Children[call.Name] = call
		}
		byKey[key] = call
		calls = append(calls, call)
	}
	return calls
}
