package page

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

const (
	// eventRows is how many of its latest events a board shows.
	eventRows = 60
	// keptEvents is how far back a snapshot looks, for the names of what has been deleted.
	keptEvents = 2000
)

// happening is one event as a board shows it.
type happening struct {
	Time           time.Time
	Object, What   string
	Request        uint64
	WorthAttention bool
}

// worthAttention are the events that can hurt.
var worthAttention = []kernel.EventKind{
	kernel.Stopped, kernel.Restarted, kernel.InterfaceLost, kernel.ServiceDown, kernel.DataLost,
	kernel.AddressLost, kernel.PortsOpened, kernel.ProtectionLifted,
}

// happenings lists the latest events first.
func happenings(events []kernel.Event) (rows []happening) {
	for _, e := range slices.Backward(events[max(len(events)-eventRows, 0):]) {
		row := happening{
			Time: e.Time, Object: words(e.Object.Kind) + " " + cmp.Or(e.Name, e.Object.ID),
			What:    strings.ReplaceAll(string(e.Kind), "-", " "),
			Request: e.Cause.Request, WorthAttention: slices.Contains(worthAttention, e.Kind),
		}
		if e.Detail != "" {
			row.What += ": " + e.Detail
		}
		rows = append(rows, row)
	}
	return rows
}

// lastNames gives each object the name that its latest event had.
func lastNames(events []kernel.Event) map[kernel.Ref]string {
	names := map[kernel.Ref]string{}
	for _, e := range events {
		names[e.Object] = e.Name
	}
	return names
}
