package kernel

import "time"

// TraceLimit is how many requests the trace is sure to keep.
const TraceLimit = 50_000

// maxTracedText bounds the path and the query of one entry.
const maxTracedText = 512

// Entry is one request in the trace. It holds no header and no body, so no secret.
type Entry struct {
	// Seq counts the simulator's requests from 1.
	Seq     uint64    `json:"seq"`
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Cloud   string    `json:"cloud"`
	Method  string    `json:"method"`
	Path    string    `json:"path"`
	Query   string    `json:"query,omitempty"`
	// Status is the cloud's answer, also where a fault then lost it.
	Status int     `json:"status"`
	Faults []Fault `json:"faults,omitempty"`
}

// IsWrite reports whether the request may have changed something.
func (e Entry) IsWrite() bool { return (&Request{Method: e.Method}).IsWrite() }

type trace struct {
	entries []Entry
	count   uint64
}

func (t *trace) add(entry Entry) {
	t.count++
	entry.Seq = t.count
	entry.Path, entry.Query = clip(entry.Path), clip(entry.Query)
	t.entries = appendBounded(t.entries, entry, TraceLimit)
}

func (t *trace) after(seq uint64) []Entry { return newerThan(t.entries, t.count, seq) }

func clip(text string) string {
	if len(text) <= maxTracedText {
		return text
	}
	return text[:maxTracedText] + "..."
}
