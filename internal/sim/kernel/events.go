package kernel

import (
	"slices"
	"time"
)

// EventLimit is how many events the simulator is sure to keep.
const EventLimit = 200_000

// EventKind says what happened to an object.
type EventKind string

// The kinds of event. A new object also gains what it has, and a deleted one loses it.
const (
	Created EventKind = "created"
	Deleted EventKind = "deleted"
	Changed EventKind = "changed" // with Settings

	Stopped         EventKind = "stopped"
	Started         EventKind = "started"
	Restarted       EventKind = "restarted" // It was under way since the cause's time.
	Rebuilt         EventKind = "rebuilt"
	InterfaceLost   EventKind = "interface-lost"
	InterfaceGained EventKind = "interface-gained"

	ServiceDown EventKind = "service-down" // A load balancer's service has no running target left, or is deleted.
	ServiceUp   EventKind = "service-up"

	DataLost EventKind = "data-lost"

	AddressLost   EventKind = "address-lost" // with Public
	AddressGained EventKind = "address-gained"

	PortsOpened      EventKind = "ports-opened" // with Ports
	PortsClosed      EventKind = "ports-closed"
	ProtectionLifted EventKind = "protection-lifted"
	MadePublic       EventKind = "made-public" // Anyone may do something with a bucket.
	MadePrivate      EventKind = "made-private"

	Selected   EventKind = "selected" // with By
	Deselected EventKind = "deselected"
)

// Event is one thing that happened to an object. It holds no secret.
type Event struct {
	// Seq counts the simulator's events from 1.
	Seq     uint64    `json:"seq"`
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Cloud   string    `json:"cloud"`
	Kind    EventKind `json:"kind"`

	// Object, Name and Parent are as in a [View].
	Object Ref    `json:"object"`
	Name   string `json:"name"`
	Parent *Ref   `json:"parent,omitempty"`
	// Running is set for a server that runs after the event.
	Running bool `json:"running,omitempty"`

	// Detail is a few words for people: the address, the interface, the service, the ports.
	Detail string `json:"detail,omitempty"`
	// Settings names what changed.
	Settings []string `json:"settings,omitempty"`
	// Public tells an address that is routed on the internet.
	Public bool `json:"public,omitempty"`
	// Ports became reachable from anywhere, or stopped being so.
	Ports []PortRange `json:"ports,omitempty"`
	// By is the firewall or load balancer whose label selector took or dropped the object.
	By Ref `json:"by,omitzero"`

	// Cause is empty for work that was under way before the simulator started.
	Cause Cause `json:"cause,omitzero"`
}

// Cause is the write that led to an event, however much later that came.
type Cause struct {
	// Request is the write's [Entry.Seq].
	Request uint64    `json:"request"`
	Time    time.Time `json:"time"`
	Method  string    `json:"method"`
	Path    string    `json:"path"`
	// Target is the object that the write was aimed at, or that it made.
	Target Ref `json:"target"`
	// Part is the kind of the target's part that was written, if that has a resource of its own.
	Part string `json:"part,omitempty"`
}

type eventLog struct {
	entries []Event
	count   uint64
}

func (l *eventLog) add(event Event) {
	l.count++
	event.Seq = l.count
	l.entries = appendBounded(l.entries, event, EventLimit)
}

// appendBounded keeps at least the latest limit entries, and drops older ones in batches.
func appendBounded[T any](entries []T, entry T, limit int) []T {
	if len(entries) >= limit+limit/4 {
		entries = slices.Delete(entries, 0, limit/4)
	}
	return append(entries, entry)
}

// newerThan copies the entries after the one numbered seq, from a list whose last one is numbered count.
func newerThan[T any](entries []T, count, seq uint64) []T {
	newer := min(count-min(seq, count), uint64(len(entries)))
	return slices.Clone(entries[uint64(len(entries))-newer:])
}

// Events runs what is due, and returns the kept events that came after the one numbered seq.
func (s *Sim) Events(seq uint64) []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.advanceAll()
	return newerThan(s.events.entries, s.events.count, seq)
}

// EventCount runs what is due, and returns the last [Event.Seq].
func (s *Sim) EventCount() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.advanceAll()
	return s.events.count
}
