package rehearse

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// Kind is a sort of effect.
type Kind string

// The kinds.
const (
	DataLoss      Kind = "data-loss"
	Downtime      Kind = "downtime"
	Exposure      Kind = "exposure"
	AddressChange Kind = "address-change"
	Collateral    Kind = "collateral"
)

// Kinds are all of them, the worst first.
var Kinds = []Kind{DataLoss, Downtime, Exposure, AddressChange, Collateral}

// Effect is something that was seen to happen on the twin.
type Effect struct {
	Kind   Kind   `json:"kind"`
	Object string `json:"object"`
	// Address is the resource that caused it.
	Address string `json:"address"`
	// Seconds is how long it lasts, or nil if that is for good or does not apply.
	Seconds *float64 `json:"seconds"`
	Detail  string   `json:"detail"`
	// Advice is a safer way, if one is known.
	Advice string `json:"advice,omitempty"`

	// noun is the object's kind, and gist the detail less what tells like objects apart.
	noun, gist string
}

// observer reads the events of one apply.
type observer struct {
	before, after *inventory
	blame         *blame
	speed         kernel.Speed
	// history holds each object's events.
	history map[kernel.Ref][]kernel.Event
	effects []Effect
}

// Observe turns what a simulator told during an apply into effects, the worst first.
func Observe(before, after Moment, events []kernel.Event, work *Work, speed kernel.Speed) []Effect {
	o := &observer{
		before: before.inventory(), after: after.inventory(), speed: speed,
		history: map[kernel.Ref][]kernel.Event{}, effects: []Effect{},
	}
	o.blame = newBlame(o.before, o.after, work)
	for _, event := range events {
		o.history[event.Object] = append(o.history[event.Object], event)
	}
	told := map[kernel.Ref]bool{}
	for _, event := range events {
		o.exposure(event)
		if _, existed := o.before.objects[event.Object]; !existed {
			continue
		}
		o.downtime(event)
		o.addressChange(event)
		if event.Kind == kernel.DataLost {
			o.dataLoss(event)
		}
		if !told[event.Object] {
			told[event.Object] = o.collateral(event)
		}
	}
	slices.SortStableFunc(o.effects, func(a, b Effect) int {
		return cmp.Or(slices.Index(Kinds, a.Kind)-slices.Index(Kinds, b.Kind),
			strings.Compare(a.Object, b.Object), strings.Compare(a.Detail, b.Detail))
	})
	return o.effects
}

func (o *observer) add(kind Kind, event kernel.Event, detail string) *Effect {
	o.effects = append(o.effects, Effect{
		Kind: kind, Object: titleOf(event.Object.Kind, event.Name, event.Object.ID), Address: o.blame.of(event),
		Detail: detail, noun: strings.ReplaceAll(event.Object.Kind, "_", " "), gist: detail,
	})
	return &o.effects[len(o.effects)-1]
}

// successor is the object itself if it remains, or else the one that replaced it.
func (o *observer) successor(object kernel.Ref) (next kernel.Ref, found bool) {
	if _, remains := o.after.objects[object]; remains {
		return object, true
	}
	next, found = o.after.managed[o.before.manager(object)]
	return next, found
}

// find returns an object's first event of a kind, after the one numbered seq, that passes a test if there is one.
func (o *observer) find(
	object kernel.Ref, kind kernel.EventKind, seq uint64, test func(kernel.Event) bool,
) (kernel.Event, bool) {
	found := lists.First(o.history[object],
		func(e kernel.Event) bool { return e.Kind == kind && e.Seq > seq && (test == nil || test(e)) })
	return found, found.Seq != 0
}

func sameDetail(event kernel.Event) func(kernel.Event) bool {
	return func(other kernel.Event) bool { return other.Detail == event.Detail }
}

func (o *observer) seconds(from, to time.Time) *float64 {
	return new(realSeconds(max(to.Sub(from), 0), o.speed))
}

// until is how long it took for the object, or what replaced it, to have an event
// that ends this one. It is nil for never.
func (o *observer) until(event kernel.Event, kind kernel.EventKind, test func(kernel.Event) bool) *float64 {
	end, ended := o.find(event.Object, kind, event.Seq, test)
	if next, found := o.successor(event.Object); !ended && found && next != event.Object {
		end, ended = o.find(next, kind, 0, test)
	}
	if !ended {
		return nil
	}
	return o.seconds(event.Time, end.Time)
}

func (o *observer) downtime(event kernel.Event) {
	switch {
	case event.Kind == kernel.Stopped:
		o.stop(event)
	case event.Kind == kernel.Restarted:
		o.add(Downtime, event, "restarts").Seconds = o.seconds(event.Cause.Time, event.Time)
	case event.Kind == kernel.InterfaceLost && event.Running:
		effect := o.add(Downtime, event, "loses its interface "+event.Detail)
		effect.gist, effect.Seconds = "loses an interface", o.until(event, kernel.InterfaceGained, sameDetail(event))
	case event.Kind == kernel.ServiceDown:
		effect := o.add(Downtime, event, "has no target for "+event.Detail)
		effect.Seconds = o.until(event, kernel.ServiceUp, sameDetail(event))
	}
}

func (o *observer) stop(event kernel.Event) {
	next, lives := o.successor(event.Object)
	_, startsAgain := o.find(event.Object, kernel.Started, event.Seq, nil)
	effect := o.add(Downtime, event, "is off")
	effect.Seconds = o.until(event, kernel.Started, nil)
	switch {
	case startsAgain || next == event.Object:
		if o.growsDisk(event.Object) {
			effect.Advice = "keep_disk = true leaves the disk as it is, so that the smaller type stays possible."
		}
	case !lives:
		effect.Detail = "is deleted"
	case effect.Seconds != nil && *effect.Seconds == 0:
		effect.Detail = "is deleted once its replacement runs"
	default:
		effect.Detail = "is replaced, and gone"
		if event.Object.Kind == "server" {
			effect.Advice = "create_before_destroy starts the new server first. Give that one another name."
		}
	}
	effect.gist = effect.Detail
}

func (o *observer) growsDisk(server kernel.Ref) bool {
	address := o.before.manager(server)
	was, is := o.before.byAddress[address], o.after.byAddress[address]
	return was.Text("primary_disk_size") != is.Text("primary_disk_size")
}

func (o *observer) dataLoss(event kernel.Event) {
	if event.Object.Kind == "s3_object" && event.Parent != nil {
		if _, told := o.find(*event.Parent, kernel.DataLost, 0, nil); told { // A bucket speaks for all its objects.
			return
		}
	}
	detail := "is " + event.Detail + ", with its data"
	if event.Object.Kind == "server" {
		detail = "its disk is " + event.Detail
	}
	o.add(DataLoss, event, detail)
}

func (o *observer) addressChange(event kernel.Event) {
	next, lives := o.successor(event.Object)
	if event.Kind != kernel.AddressLost || !lives {
		return
	}
	comesBack := o.until(event, kernel.AddressGained, sameDetail(event)) != nil
	wasBorrowed := lists.First(o.history[event.Object], sameDetail(event)).Kind == kernel.AddressGained
	if comesBack || wasBorrowed {
		return
	}
	noun := addressNoun(event)
	isAlike := func(e kernel.Event) bool {
		return addressNoun(e) == noun && strings.Contains(e.Detail, ":") == strings.Contains(event.Detail, ":")
	}
	// The twin's new address is not the one that the real cloud will pick.
	fate := "is given back"
	if _, gained := o.find(next, kernel.AddressGained, 0, isAlike); gained {
		fate = "changes"
	}
	effect := o.add(AddressChange, event, fmt.Sprintf("its %s %s %s", noun, event.Detail, fate))
	effect.gist = fmt.Sprintf("a %s %s", noun, fate)
	if event.Public && event.Object.Kind == "server" && next != event.Object {
		effect.Advice = map[string]string{
			"hetzner": "An hcloud_primary_ip of its own, named in public_net, outlives the server.",
			"ionos":   "An address from an ionoscloud_ipblock outlives the server.",
		}[event.Cloud]
	}
}

func addressNoun(event kernel.Event) string {
	ip, _, _ := strings.Cut(event.Detail, "/")
	switch _, err := netip.ParseAddr(ip); {
	case err != nil:
		return "DNS name"
	case event.Public:
		return "public address"
	}
	return "private address"
}

func (o *observer) exposure(event kernel.Event) {
	switch {
	case event.Kind == kernel.ProtectionLifted:
		if _, existed := o.before.objects[event.Object]; existed {
			o.add(Exposure, event, strings.TrimSpace("loses its protection "+event.Detail))
		}
	case event.Kind == kernel.MadePublic:
		_, wasPublic := o.find(event.Object, kernel.MadePrivate, 0, func(earlier kernel.Event) bool {
			return earlier.Seq < event.Seq && earlier.Detail == event.Detail
		})
		if !wasPublic {
			effect := o.add(Exposure, event, "allows anyone "+event.Detail)
			effect.gist, effect.Seconds = "is made public", o.until(event, kernel.MadePrivate, sameDetail(event))
		}
	case event.Kind == kernel.PortsOpened && !o.reopens(event) && !o.wasOpenOnPredecessor(event):
		effect := o.add(Exposure, event, "can be reached from anywhere on "+event.Detail)
		// A firewall that comes later closes only a part of "every port".
		if closed, closes := o.find(event.Object, kernel.PortsClosed, event.Seq, nil); closes {
			effect.Seconds = o.seconds(event.Time, closed.Time)
		}
	}
}

// reopens reports whether the ports were all closed earlier in this apply.
func (o *observer) reopens(event kernel.Event) bool {
	fresh := event.Ports
	for _, earlier := range o.history[event.Object] {
		if earlier.Kind == kernel.PortsClosed && earlier.Seq < event.Seq {
			fresh = kernel.PortsWithout(fresh, earlier.Ports)
		}
	}
	return len(fresh) == 0
}

// wasOpenOnPredecessor reports whether a new server only opens what the one that it replaces had open.
func (o *observer) wasOpenOnPredecessor(event kernel.Event) bool {
	predecessor, replaced := o.before.managed[o.after.manager(event.Object)]
	if !replaced || predecessor == event.Object {
		return false
	}
	_, wasOpen := o.find(predecessor, kernel.PortsClosed, 0, sameDetail(event))
	return wasOpen
}

// collateral reports whether it has told of the object.
func (o *observer) collateral(event kernel.Event) bool {
	if o.before.owner(event.Object) != "" || o.after.owner(event.Object) != "" {
		return false
	}
	by := cmp.Or(o.after.objects[event.By].Name, o.before.objects[event.By].Name)
	what, told := map[kernel.EventKind]string{
		kernel.Selected:      "comes under " + titleOf(event.By.Kind, by, event.By.ID) + " by its labels",
		kernel.Deselected:    "is dropped by " + titleOf(event.By.Kind, by, event.By.ID),
		kernel.Deleted:       "is deleted",
		kernel.Stopped:       "is stopped",
		kernel.Restarted:     "is restarted",
		kernel.InterfaceLost: "loses an interface",
		kernel.AddressLost:   "loses an address",
		kernel.Changed:       "changes in " + strings.Join(event.Settings, ", "),
	}[event.Kind]
	// Of all that happens to it, being selected says the most.
	_, selected := o.find(event.Object, kernel.Selected, event.Seq, nil)
	_, deselected := o.find(event.Object, kernel.Deselected, event.Seq, nil)
	if !told || event.Kind == kernel.Changed && (selected || deselected) {
		return false
	}
	o.add(Collateral, event, "is not in this state, and "+what)
	return true
}
