package kernel

import (
	"maps"
	"slices"
	"strings"
)

// Facts describe one object at one moment. The kernel makes events out of the difference between two.
type Facts struct {
	Ref
	Name   string
	Parent *Ref
	Labels map[string]string
	// Settings must change only when this object does, so they name other objects by id.
	Settings  map[string]string
	Protected bool
	// Guards name protections that are lifted one by one, and PublicAccess what anyone may do with a bucket.
	Guards, PublicAccess []string
	// HoldsData is set for a disk, and for whatever else takes data with it when it goes.
	HoldsData bool
	// Boots and Wipes count the starts of a server, and the times that data was overwritten.
	Boots, Wipes int

	Running    bool
	Interfaces []string
	Addresses  []Address
	// OpenPorts are reachable from anywhere whenever the server runs.
	OpenPorts []PortRange
	// Serving names a load balancer's services that have a running target.
	Serving []string
	// SelectedBy are the objects that cover this one through a label selector.
	SelectedBy []Ref
}

// Address is an IP address or range that an object has.
type Address struct {
	Text   string
	Public bool
}

// Observation holds the facts of an object and of the parts that it describes. There are none once it is gone.
type Observation struct {
	Of    Ref
	Facts []Facts
}

// Observable is a [World] that tells what happens to its objects.
type Observable interface {
	// ObserveAll describes every object.
	ObserveAll(env *Env) []Observation
	// ObserveTouched describes at least the objects whose facts have changed since the last observation.
	// It is called after every write and every effect, so it must not look at the rest.
	ObserveTouched(env *Env) []Observation
}

// observer remembers the latest facts of one world. It is not stored: a restart observes all again.
type observer struct {
	known map[Ref][]Facts
}

func newObserver(all []Observation) *observer {
	o := &observer{known: make(map[Ref][]Facts, len(all))}
	for _, seen := range all {
		o.known[seen.Of] = seen.Facts
	}
	return o
}

// compare takes in an observation, and emits what differs from the one before.
func (o *observer) compare(seen Observation, emit func(Event)) {
	earlier := map[Ref]*Facts{}
	for i, facts := range o.known[seen.Of] {
		earlier[facts.Ref] = &o.known[seen.Of][i]
	}
	for i, facts := range seen.Facts {
		tell(earlier[facts.Ref], &seen.Facts[i], emit)
		delete(earlier, facts.Ref)
	}
	for _, facts := range slices.Backward(o.known[seen.Of]) {
		if gone := earlier[facts.Ref]; gone != nil {
			tell(gone, nil, emit)
		}
	}
	if o.known[seen.Of] = seen.Facts; len(seen.Facts) == 0 {
		delete(o.known, seen.Of)
	}
}

// tell emits the events between two states of an object. One that does not exist is nil.
func tell(before, after *Facts, emit func(Event)) {
	subject, created, deleted := after, before == nil, after == nil
	if created {
		before = &Facts{}
	}
	if deleted {
		subject, after = before, &Facts{}
	}
	say := func(event Event) {
		event.Object, event.Name, event.Parent = subject.Ref, subject.Name, subject.Parent
		event.Running = after.Running
		emit(event)
	}
	if created {
		say(Event{Kind: Created})
	} else if !deleted {
		tellChanges(before, after, say)
	}
	tellGainsAndLosses(before, after, say)
	tellPorts(before.OpenPorts, after.OpenPorts, say)
	if !deleted {
		tellDifference(before.SelectedBy, after.SelectedBy, Deselected, Selected, func(kind EventKind, by Ref) {
			say(Event{Kind: kind, By: by, Detail: strings.ReplaceAll(by.Kind, "_", " ") + " " + by.ID})
		})
		return
	}
	if before.HoldsData {
		say(Event{Kind: DataLost, Detail: string(Deleted)})
	}
	say(Event{Kind: Deleted})
}

// tellChanges emits what can happen only to an object that stays.
func tellChanges(before, after *Facts, say func(Event)) {
	if names := changedSettings(before, after); len(names) > 0 {
		say(Event{Kind: Changed, Settings: names, Detail: strings.Join(names, ", ")})
	}
	if before.Protected && !after.Protected {
		say(Event{Kind: ProtectionLifted})
	}
	for _, guard := range before.Guards {
		if !slices.Contains(after.Guards, guard) {
			say(Event{Kind: ProtectionLifted, Detail: guard})
		}
	}
	if after.Wipes > before.Wipes {
		say(Event{Kind: Rebuilt})
		say(Event{Kind: DataLost, Detail: string(Rebuilt)})
	}
	if before.Running && after.Running && after.Boots > before.Boots {
		say(Event{Kind: Restarted})
	}
	tellDifference(before.Interfaces, after.Interfaces, InterfaceLost, InterfaceGained, detailed(say))
}

func tellGainsAndLosses(before, after *Facts, say func(Event)) {
	switch {
	case before.Running && !after.Running:
		say(Event{Kind: Stopped})
	case !before.Running && after.Running:
		say(Event{Kind: Started})
	}
	tellDifference(before.PublicAccess, after.PublicAccess, MadePrivate, MadePublic, detailed(say))
	tellDifference(before.Serving, after.Serving, ServiceDown, ServiceUp, detailed(say))
	tellDifference(before.Addresses, after.Addresses, AddressLost, AddressGained, func(kind EventKind, a Address) {
		say(Event{Kind: kind, Detail: a.Text, Public: a.Public})
	})
}

func tellPorts(before, after []PortRange, say func(Event)) {
	if closed := PortsWithout(before, after); len(closed) > 0 {
		say(Event{Kind: PortsClosed, Ports: closed, Detail: describePorts(closed)})
	}
	if opened := PortsWithout(after, before); len(opened) > 0 {
		event := Event{Kind: PortsOpened, Ports: opened, Detail: describePorts(opened)}
		if len(PortsWithout(EveryPort(), after)) == 0 {
			event.Detail = describePorts(after)
		}
		say(event)
	}
}

func detailed(say func(Event)) func(EventKind, string) {
	return func(kind EventKind, detail string) { say(Event{Kind: kind, Detail: detail}) }
}

func tellDifference[T comparable](before, after []T, lost, gained EventKind, say func(EventKind, T)) {
	if slices.Equal(before, after) {
		return
	}
	tellMissing := func(kind EventKind, from, others []T) {
		for i, item := range from {
			if !slices.Contains(others, item) && !slices.Contains(from[:i], item) {
				say(kind, item)
			}
		}
	}
	tellMissing(lost, before, after)
	tellMissing(gained, after, before)
}

func changedSettings(before, after *Facts) (names []string) {
	if before.Name != after.Name {
		names = append(names, "name")
	}
	if !maps.Equal(before.Labels, after.Labels) {
		names = append(names, "labels")
	}
	for _, settings := range []map[string]string{before.Settings, after.Settings} {
		for name := range settings {
			if before.Settings[name] != after.Settings[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// watch makes env report the events of a project's world.
func (s *Sim) watch(p *project, cloud string, env *Env) {
	world, observable := p.Worlds.Get(cloud).(Observable)
	if !observable {
		return
	}
	if p.observers[cloud] == nil {
		s.journal.Reading(func() { p.observers[cloud] = newObserver(world.ObserveAll(env)) })
	}
	emit := func(event Event) {
		event.Time, event.Project, event.Cloud = env.Now, p.id, cloud
		if env.cause != nil {
			event.Cause = *env.cause
		}
		s.events.add(event)
	}
	env.observe = func() {
		s.journal.Reading(func() {
			for _, seen := range world.ObserveTouched(env) {
				p.observers[cloud].compare(seen, emit)
			}
		})
	}
}

// Observe turns what has changed so far into events. The kernel does so after each write and each effect.
func (e *Env) Observe() {
	if e.observe != nil {
		e.observe()
	}
}

// Aim names the object that the write being served is aimed at, or has made.
func (e *Env) Aim(target Ref) {
	if e.cause != nil {
		e.cause.Target = target
	}
}

// AimAtPart names the [Cause.Part] of the write being served.
func (e *Env) AimAtPart(kind string) {
	if e.cause != nil {
		e.cause.Part = kind
	}
}

// Cause is the write being served, or the one that the running effect follows from. It may be nil.
func (e *Env) Cause() *Cause { return e.cause }

// Attribute puts the running effect down to another write than the one that scheduled it.
func (e *Env) Attribute(cause *Cause) { e.cause = cause }
