package ionos

import (
	"cmp"
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
)

type verb string

const (
	verbCreate verb = "create"
	verbUpdate verb = "update"
	verbDelete verb = "delete"
	verbRelink verb = "relink"
	verbAction verb = "action"
)

// work is what a write will do when its turn comes.
type work struct {
	Verb verb   `json:"verb"`
	Path string `json:"path,omitempty"`
	// Created lists the unborn entities of a create, parents first.
	Created []string `json:"created,omitempty"`
	// Links are the references to add or drop.
	Links  []link `json:"links,omitempty"`
	Props  props  `json:"props,omitempty"`
	Action string `json:"action,omitempty"`
	// WithVolumes makes the deletion of a server take every attached volume. [sdk]
	WithVolumes bool `json:"with_volumes,omitempty"`
}

// link is a change to a collection of references.
type link struct {
	Owner   string `json:"owner"`
	Segment string `json:"segment"`
	Member  string `json:"member,omitempty"`
	// Drop removes the member or, if none is named, all members.
	Drop bool `json:"drop,omitempty"`
}

// changesOf lists the creates or the update that the work consists of.
func (s scope) changesOf(job work) []change {
	if job.Verb == verbUpdate {
		e := s.Entities.Get(job.Path)
		return []change{{scope: s, entity: e, next: e.Props.With(job.Props), sent: job.Props, old: e.Props}}
	}
	return lists.Each(job.Created, func(path string) change {
		e := s.Entities.Get(path)
		return change{scope: s, entity: e, next: e.Props.With(nil), sent: e.Props}
	})
}

// check finds what is wrong with the work in itself. That is refused at once. [live]
func (s scope) check(job work) *refusal {
	for _, c := range s.changesOf(job) {
		if check := c.kind().check; check != nil {
			if no := check(c); no != nil {
				return no
			}
		}
	}
	return nil
}

// admit finds what the state of the cloud rules out. It is asked again when the
// work's turn comes, and then its refusal is a FAILED request. [report]
func (s scope) admit(job work) *refusal {
	e := s.Entities.Get(job.Path)
	switch {
	case job.Verb == verbDelete && e.kind().release != nil:
		return e.kind().release(s, e)
	case job.Verb == verbAction && e.kind().actions[job.Action].admit != nil:
		return e.kind().actions[job.Action].admit(s, e, job.Props)
	}
	for _, c := range s.changesOf(job) {
		if admit := c.kind().admit; admit != nil {
			if no := admit(c); no != nil {
				return no
			}
		}
	}
	for _, l := range job.Links {
		owner, r, member := s.resolveLink(l)
		guard := r.admit
		if l.Drop {
			guard = r.release
		}
		if member != nil && guard != nil {
			if no := guard(s, owner, member); no != nil {
				return no
			}
		}
	}
	return nil
}

func (s scope) resolveLink(l link) (owner *entity, r relation, member *entity) {
	owner = s.Entities.Get(l.Owner)
	r, _ = owner.kind().relation(l.Segment)
	return owner, r, s.find(l.Member)
}

// perform does the work, unless it has become impossible while it waited.
func (s scope) perform(job work, lag time.Duration) *refusal {
	needed := append([]string{job.Path}, job.Created...)
	for _, l := range job.Links {
		needed = append(needed, l.Owner, l.Member)
	}
	if slices.ContainsFunc(needed, func(path string) bool { return path != "" && s.find(path) == nil }) {
		return refused("%s", errNotFound.message)
	}
	if no := cmp.Or(s.check(job), s.admit(job)); no != nil {
		return no
	}
	for _, l := range job.Links {
		s.relink(l)
	}
	for _, c := range s.changesOf(job) {
		if c.Kind == "volume" && c.creating() { // It may be made as a server's.
			s.touch(s.serverOf(c.entity))
		}
		c.Stale, c.LagsUntil = nil, time.Time{}
		if lag > 0 {
			c.Stale, c.LagsUntil = c.old, s.Now.Add(lag)
		}
		s.commit(c)
	}
	switch e := s.Entities.Get(job.Path); job.Verb {
	case verbDelete:
		s.destroy(e, job.WithVolumes, lag)
	case verbAction:
		s.touch(e)
		e.kind().actions[job.Action].apply(s, e, job.Props)
	default:
	}
	return nil
}

func (s scope) relink(l link) {
	owner, r, member := s.resolveLink(l)
	s.touch(owner)
	affected := []*entity{member}
	if member == nil {
		affected = s.below(owner, l.Segment)
	}
	for _, member := range affected {
		if l.Drop {
			s.leave(owner.Path+"/"+l.Segment, member)
		} else {
			s.join(owner.Path+"/"+l.Segment, member)
		}
		if r.changed != nil {
			r.changed(s, owner, member)
		}
	}
}

func (s scope) destroy(e *entity, withVolumes bool, lag time.Duration) {
	if withVolumes && e.Kind == "server" {
		for _, volume := range s.below(e, "volumes") {
			s.remove(volume)
		}
	}
	s.remove(e)
	if e.Kind == "lan" && s.Strict(lateRelease) { // A LAN stays readable for some seconds. [report]
		lag = max(lag, s.Draw(leastLag, mostLag))
	}
	if lag > 0 {
		e.Stale, e.LagsUntil = e.Props, s.Now.Add(lag)
		s.Ghosts[e.Path] = e
	}
}

func (s scope) discard(paths []string) {
	for _, path := range paths {
		if e := s.Entities.Get(path); e != nil && e.Unborn {
			s.remove(e)
		}
	}
}

// letGo keeps what e used in use a little longer, under the switch. [assumed]
func (s scope) letGo(e *entity) {
	if e != nil && s.Strict(lateRelease) {
		e.HeldUntil = s.Now.Add(s.Draw(leastLag, mostLag))
	}
}
