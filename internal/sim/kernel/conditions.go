package kernel

import (
	"maps"
	"slices"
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
}

// Conditions returns a copy of the conditions in force.
func (s *Sim) Conditions() Conditions {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conditions.clone()
}

// SetConditions replaces the conditions.
func (s *Sim) SetConditions(conditions Conditions) error {
	return s.change(func() {
		// What was due under the old conditions happens under them.
		for _, p := range s.projects {
			for _, cloud := range s.clouds {
				if world := p.worlds[cloud.Name()]; world != nil {
					world.Advance(s.env(p))
				}
			}
		}
		s.conditions = conditions.clone()
	})
}

func (c Conditions) clone() Conditions {
	return Conditions{
		Quotas:     maps.Clone(c.Quotas),
		OutOfStock: slices.Clone(c.OutOfStock),
		Offered:    slices.Clone(c.Offered),
		Stalled:    slices.Clone(c.Stalled),
		Switches:   maps.Clone(c.Switches),
	}
}
