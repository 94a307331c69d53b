package kernel

import (
	"slices"
	"testing"
)

func TestOnlyPortsThatChangeAreTold(t *testing.T) {
	server, ssh := Ref{"server", "1"}, PortRange{"tcp", 22, 22}
	having := func(ports ...PortRange) Observation {
		return Observation{server, []Facts{{Ref: server, OpenPorts: ports}}}
	}
	o := newObserver([]Observation{having(ssh)})
	var got []string
	for _, next := range []Observation{
		having(), having(ssh), having(PortRange{"tcp", 20, 25}, ssh), having(EveryPort()...),
	} {
		o.compare(next, func(e Event) { got = append(got, JSON([]any{e.Kind, e.Detail})) })
	}
	want := []string{
		`["ports-closed","tcp/22"]`, `["ports-opened","tcp/22"]`,
		`["ports-opened","tcp/20-21, tcp/23-25"]`, `["ports-opened","every port"]`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("the events are %v", got)
	}
}
