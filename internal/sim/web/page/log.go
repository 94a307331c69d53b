package page

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// How many of the latest requests a log shows.
const (
	logRows      = 100
	foundLogRows = 1000
	wholeLogRows = 5000
)

// Filter narrows what a page shows. The zero value lets all through.
type Filter struct {
	// Text is looked for in the timelines, the events and the requests, whatever its case.
	Text string
	// Only names one of the requestKinds.
	Only string
}

var requestKinds = map[string]func(kernel.Entry) bool{
	"faulted": isFaulted,
	"errors":  func(e kernel.Entry) bool { return e.Status >= http.StatusBadRequest || isLost(e) },
	"writes":  kernel.Entry.IsWrite,
}

func isFaulted(e kernel.Entry) bool { return len(e.Faults) > 0 }

func isLost(e kernel.Entry) bool {
	return slices.Contains(e.Faults, kernel.LoseAnswer) || slices.Contains(e.Faults, kernel.LoseConn)
}

func (f Filter) finds(texts ...string) bool {
	return f.Text == "" || strings.Contains(strings.ToLower(strings.Join(texts, " ")), strings.ToLower(f.Text))
}

// Log is some of the trace, for the template "log".
type Log struct {
	// Caption says which of the requests these are.
	Caption string
	entries []kernel.Entry
}

// WholeLog is the trace so far, as much of it as a page can hold.
func WholeLog(sim *kernel.Sim) Log { return newLog(sim.Trace(0), Filter{}, nil, wholeLogRows) }

// logOf shows just the given requests.
func logOf(entries []kernel.Entry) Log { return Log{entries: entries} }

// newLog searches the whole trace. A path has no names, so a text also finds the requests that caused its events.
func newLog(trace []kernel.Entry, filter Filter, found []kernel.Event, rows int) Log {
	if len(trace) == 0 {
		return Log{Caption: "none yet"}
	}
	all, faulted := trace[len(trace)-1].Seq, len(lists.Where(trace, isFaulted))
	caption := fmt.Sprintf("%d in all, %d faulted", all, faulted)
	if all > uint64(len(trace)) {
		caption = fmt.Sprintf("%d in all, %d kept, of them %d faulted", all, len(trace), faulted)
	}
	if wanted := requestKinds[filter.Only]; wanted != nil {
		trace = lists.Where(trace, wanted)
	}
	if filter.Text != "" {
		causes := map[uint64]bool{}
		for _, e := range found {
			causes[e.Cause.Request] = true
		}
		trace = lists.Where(trace, func(e kernel.Entry) bool {
			row := exchangeOf(e)
			return causes[e.Seq] || filter.finds(row.Answer, row.Request, row.Trouble)
		})
	}
	if filter != (Filter{}) {
		caption += fmt.Sprintf("; %d found", len(trace))
	}
	if len(trace) > rows {
		caption += fmt.Sprintf("; the latest %d shown", rows)
	}
	return Log{Caption: caption, entries: slices.Clone(latest(trace, rows))}
}

func latest[T any](items []T, count int) []T { return items[max(len(items)-count, 0):] }

// exchange is one request as a log shows it.
type exchange struct {
	kernel.Entry
	// Answer is what the client got, and Trouble explains the faults.
	Request, Answer, Trouble, Tone string
}

// Rows lists the latest requests first.
func (l Log) Rows() []exchange { //nolint:revive // Only templates call it.
	rows := lists.Each(l.entries, exchangeOf)
	slices.Reverse(rows)
	return rows
}

var faultMeanings = map[kernel.Fault]string{
	kernel.RefuseJSON: "turned down before any effect",
	kernel.RefuseHTML: "turned down by a gateway before any effect",
	kernel.LoseAnswer: "the cloud answered, but the client got a 504",
	kernel.LoseConn:   "the cloud answered, but the connection closed",
	kernel.Fail:       "accepted, but the work fails",
	kernel.Lag:        "the effect shows late",
	kernel.Stall:      "the work stands still for a while",
	kernel.Quirk:      "answered as by a slightly different API",
	kernel.Broken:     "the route is set to fail",
}

func exchangeOf(e kernel.Entry) exchange {
	row := exchange{Entry: e, Request: e.Method + " " + e.Path, Answer: strconv.Itoa(e.Status)}
	if e.Query != "" {
		row.Request += "?" + e.Query
	}
	if isLost(e) {
		row.Answer += " lost"
	}
	row.Trouble = strings.Join(lists.Each(e.Faults, func(fault kernel.Fault) string {
		return string(fault) + ": " + faultMeanings[fault]
	}), "; ")
	if isFaulted(e) {
		row.Tone = "bad"
	} else if e.Status >= http.StatusBadRequest {
		row.Tone = "busy"
	}
	return row
}
