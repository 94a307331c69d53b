package rehearse

import (
	"slices"
	"testing"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

func TestOnlyPortsThatThisApplyClosedOpenAgainQuietly(t *testing.T) {
	var events []kernel.Event
	tell := func(kind kernel.EventKind, from, to int, detail string) {
		events = append(events, kernel.Event{
			Seq: uint64(len(events) + 1), Kind: kind, Object: kernel.Ref{Kind: "server", ID: "1"}, Detail: detail,
			Ports: []kernel.PortRange{{Protocol: "tcp", From: from, To: to}},
		})
	}
	tell(kernel.PortsOpened, 443, 443, "tcp/443")
	tell(kernel.PortsClosed, 22, 22, "tcp/22")
	tell(kernel.PortsOpened, 22, 22, "tcp/22")
	tell(kernel.PortsClosed, 22, 22, "tcp/22")
	tell(kernel.PortsOpened, 20, 25, "tcp/20-25")
	empty := Moment{State: &engine.State{}}
	got := lists.Each(Observe(empty, empty, events, &Work{}, 1), func(e Effect) string { return e.Detail })
	want := []string{"can be reached from anywhere on tcp/20-25", "can be reached from anywhere on tcp/443"}
	if !slices.Equal(got, want) {
		t.Errorf("the effects are %q", got)
	}
}
