package kernel

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Want describes an object that a configuration takes for granted. It is named by ID, Name or Selector;
// with none of them, any object of the kind will do.
type Want struct {
	// Kind is as in [Object].
	Kind, ID, Name, Selector string
	// Within is the id of the object that contains it, such as a subnet's network or a LAN's data center.
	Within string
	// Traits are further things that it must have, such as "architecture", by the providers' argument names.
	Traits map[string]string
	// LikelyLocation is where to make it, if no trait says.
	LikelyLocation string
}

func (w Want) String() string {
	noun := strings.ReplaceAll(w.Kind, "_", " ")
	if architecture := w.Traits["architecture"]; architecture != "" {
		noun = architecture + " " + noun
	}
	switch {
	case w.Selector != "":
		return fmt.Sprintf("%s with labels %q", noun, w.Selector)
	case w.Name != "":
		return fmt.Sprintf("%s %q", noun, w.Name)
	case w.ID == "" && w.Within != "":
		return noun + " in " + w.Within
	}
	return strings.TrimSpace(noun + " " + w.ID)
}

// Supplier is a [World] that can be given objects which no request made.
type Supplier interface {
	// Lacks returns what would meet the want, or nil if it is met or is none that may be made up.
	// It may adjust objects that were assumed before, which [Env.IsAssumed] tells.
	Lacks(env *Env, want Want) func() error
}

// IsAssumed reports whether [Sim.Assume] made an object.
func (e *Env) IsAssumed(object Ref) bool { return e.assumed[object] }

// Assume makes an object if a project lacks it, at once and with no fault, and reports whether it did.
func (s *Sim) Assume(projectID, cloudName string, want Want) (made bool, err error) {
	made, err = s.assume(projectID, cloudName, want)
	return made, cmp.Or(err, s.save())
}

func (s *Sim) assume(projectID, cloudName string, want Want) (made bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.project(projectID)
	for _, cloud := range s.clouds {
		if cloud.Name() == cloudName && p.Worlds.Get(cloudName) == nil {
			p.Worlds.Set(cloudName, cloud.NewWorld())
		}
	}
	world, env, calm := p.Worlds.Get(cloudName), s.env(p), s.options
	supplier, supplies := world.(Supplier)
	if !supplies {
		return false, nil
	}
	s.watch(p, cloudName, env)
	world.Advance(env)
	env.observe = nil
	calm.Speed, calm.Faults = Instant, Faults{}
	env.options = &calm
	supply := supplier.Lacks(env, want)
	if supply == nil {
		return false, nil
	}
	s.changes++
	delete(p.observers, cloudName) // What is assumed was always there, so it is no event.
	before := map[Ref]bool{}
	for _, object := range world.View(env).Objects {
		before[object.Ref()] = true
	}
	err = supply()
	for _, object := range world.View(env).Objects {
		if !before[object.Ref()] {
			p.assumed[object.Ref()], made = true, true
		}
	}
	return made, err
}

func sortedRefs(refs map[Ref]bool) []Ref {
	return slices.SortedFunc(maps.Keys(refs), func(a, b Ref) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.ID, b.ID))
	})
}
