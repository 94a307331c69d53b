// Package standin takes the place of whatever in a configuration would reach beyond the simulator.
//
// [NewCast] reads the modules and writes a [Spec] for each provider that is to be played. The
// engine then starts Settle's own binary as that provider, and [Serve] plays it from the spec.
package standin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Kind is what a stand-in takes the place of.
type Kind string

// The kinds, in the order of the report.
const (
	Provisioner Kind = "provisioner"
	Object      Kind = "object"
	Function    Kind = "function"
	RemoteState Kind = "remote-state"
	Assumed     Kind = "assumed"
	SSHKey      Kind = "ssh-key"
	Setting     Kind = "setting"
)

var kinds = []Kind{Provisioner, Object, Function, RemoteState, Assumed, SSHKey, Setting}

// StandIn is one thing that a run did not cover.
type StandIn struct {
	Kind Kind `json:"kind"`
	// Subject is an address, a function, a file or an object in the cloud.
	Subject string `json:"subject"`
	// Detail says what happened instead.
	Detail string `json:"detail"`
	// Place is a file and a line.
	Place string `json:"place,omitempty"`

	// Block is set if the stand-in counts only where the state has an instance of this address.
	Block string `json:"-"`
}

func (s StandIn) String() string {
	if s.Place == "" {
		return s.Subject + ": " + s.Detail
	}
	return fmt.Sprintf("%s: %s (%s)", s.Subject, s.Detail, s.Place)
}

// Sorted orders stand-ins for a report, and lists each once.
func Sorted(all []StandIn) []StandIn {
	all = append([]StandIn{}, all...)
	slices.SortStableFunc(all, func(a, b StandIn) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind),
			strings.Compare(a.Subject, b.Subject), strings.Compare(a.Detail, b.Detail))
	})
	return slices.CompactFunc(all, func(a, b StandIn) bool {
		return a.Kind == b.Kind && a.Subject == b.Subject && a.Detail == b.Detail
	})
}

// Count words a number of them, such as "3 stand-ins".
func Count(n int) string {
	if n == 1 {
		return "1 stand-in"
	}
	return fmt.Sprintf("%d stand-ins", n)
}
