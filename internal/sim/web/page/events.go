package page

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

const (
	// eventRows is how many of its latest events a board shows.
	eventRows = 60
	// keptEvents is how far back a snapshot looks for them, unless it searches.
	keptEvents = 2000
)

// happening is one event as a board shows it.
type happening struct {
	Time                     time.Time
	Object, Datacenter, What string
	Seq, Request             uint64
	WorthAttention           bool
}

// worthAttention are the events that can hurt.
var worthAttention = []kernel.EventKind{
	kernel.Stopped, kernel.Restarted, kernel.InterfaceLost, kernel.ServiceDown, kernel.DataLost,
	kernel.AddressLost, kernel.PortsOpened, kernel.ProtectionLifted, kernel.MadePublic,
}

func findEvents(sim *kernel.Sim, filter Filter) []kernel.Event {
	if filter.Text == "" {
		count := sim.EventCount()
		return sim.Events(count - min(count, keptEvents))
	}
	return lists.Where(sim.Events(0), func(e kernel.Event) bool {
		return filter.finds(strings.ReplaceAll(e.Object.Kind, "_", " "), cmp.Or(e.Name, e.Object.ID), what(e))
	})
}

func what(e kernel.Event) string {
	return strings.TrimSuffix(strings.ReplaceAll(string(e.Kind), "-", " ")+": "+e.Detail, ": ")
}

// happenings lists the latest events first.
func (s sheet) happenings(events []kernel.Event) (rows []happening) {
	told := map[kernel.Ref]kernel.Object{}
	for _, e := range events {
		told[e.Object] = kernel.Object{Name: e.Name, Parent: e.Parent}
	}
	for _, e := range slices.Backward(latest(events, eventRows)) {
		if name := cmp.Or(s.objects[e.By].Name, told[e.By].Name); name != "" {
			e.Detail = words(e.By.Kind) + " " + name
		}
		rows = append(rows, happening{
			Seq: e.Seq, Time: e.Time, Object: words(e.Object.Kind) + " " + cmp.Or(e.Name, e.Object.ID), What: what(e),
			Datacenter: s.datacenterAbove(e.Parent, told),
			Request:    e.Cause.Request, WorthAttention: slices.Contains(worthAttention, e.Kind),
		})
	}
	return rows
}

// datacenterAbove tells like-named objects apart. What is gone is known from what the events told.
func (s sheet) datacenterAbove(ref *kernel.Ref, told map[kernel.Ref]kernel.Object) string {
	if ref == nil {
		return ""
	}
	o, exists := s.objects[*ref]
	if !exists {
		o = told[*ref]
	}
	if ref.Kind == "datacenter" {
		return o.Name
	}
	return s.datacenterAbove(o.Parent, told)
}
