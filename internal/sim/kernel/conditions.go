package kernel

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// Conditions are the circumstances that a test can set for all projects.
type Conditions struct {
	// Quotas caps the objects of a kind in each project, by [Object.Kind].
	Quotas map[string]int `json:"quotas,omitempty"`
	// OutOfStock lists server types, everywhere ("cx23") or in one place ("cx23@fsn1").
	OutOfStock []string `json:"out_of_stock,omitempty"`
	// Offered lists retired server types and images that can be ordered again.
	Offered []string `json:"offered,omitempty"`
	// Stalled lists the data centers, by id or name, whose queues stand still.
	Stalled []string `json:"stalled,omitempty"`
	// Switches sets single strict behaviours, whatever [Options.Strict] says.
	Switches map[string]bool `json:"switches,omitempty"`
	// Broken makes GET routes fail. A route is a path with * for any one segment. If "?" and
	// names of parameters follow, as in "/hcloud/v1/actions?id", a request must have just those.
	Broken map[string]Breakage `json:"broken,omitempty"`
}

// Names are what [Conditions] can name in one cloud.
type Names struct {
	// Kinds take a quota.
	Kinds                                    []string
	ServerTypes, Images, Locations, Switches []string
}

// Conditions returns a copy of the conditions in force.
func (s *Sim) Conditions() Conditions {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.kept.Conditions.clone()
}

func (c Conditions) clone() Conditions {
	return Conditions{
		Quotas:     maps.Clone(c.Quotas),
		OutOfStock: slices.Clone(c.OutOfStock),
		Offered:    slices.Clone(c.Offered),
		Stalled:    slices.Clone(c.Stalled),
		Switches:   maps.Clone(c.Switches),
		Broken:     maps.Clone(c.Broken),
	}
}

// SetConditions replaces the conditions, unless [Sim.CheckConditions] refuses them.
func (s *Sim) SetConditions(conditions Conditions) error {
	if err := s.CheckConditions(conditions); err != nil {
		return err
	}
	return s.change(func() {
		// What was due happens under the old conditions, and what they held up starts now.
		s.advanceAll()
		s.kept.Conditions = conditions.clone()
		s.advanceAll()
	})
}

// CheckConditions refuses a name that no cloud knows, since it would have no effect.
func (s *Sim) CheckConditions(c Conditions) error {
	var all Names
	for _, names := range lists.Each(s.clouds, Cloud.Names) {
		all.Kinds = append(all.Kinds, names.Kinds...)
		all.ServerTypes = append(all.ServerTypes, names.ServerTypes...)
		all.Images = append(all.Images, names.Images...)
		all.Locations = append(all.Locations, names.Locations...)
		all.Switches = append(all.Switches, names.Switches...)
	}
	var types, locations []string
	for _, entry := range c.OutOfStock {
		serverType, location, placed := strings.Cut(entry, "@")
		if types = append(types, serverType); placed {
			locations = append(locations, location)
		}
	}
	kinds := slices.Sorted(maps.Keys(c.Quotas))
	for _, kind := range kinds {
		if c.Quotas[kind] < 0 {
			return fmt.Errorf("the quota of %q must be 0 or more", kind)
		}
	}
	return cmp.Or(
		checkNames("kind", kinds, all.Kinds),
		checkNames("server type", types, all.ServerTypes),
		checkNames("location", locations, all.Locations),
		checkNames("server type or image", c.Offered, slices.Concat(all.ServerTypes, all.Images)),
		checkNames("switch", slices.Sorted(maps.Keys(c.Switches)), all.Switches),
		s.checkBroken(c.Broken),
	)
}

func checkNames(what string, given, known []string) error {
	if unknown := lists.Without(given, known...); len(unknown) > 0 {
		choices := slices.Compact(slices.Sorted(slices.Values(known)))
		return fmt.Errorf("there is no %s %q: use one of %s", what, unknown[0], strings.Join(choices, ", "))
	}
	return nil
}
