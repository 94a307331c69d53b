package ionos

import (
	"cmp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/sim/kernel"
)

// concerns is what a request is about, as it was called when the request came.
type concerns struct {
	// Name is that of the first target.
	Name  string         `json:"name,omitempty"`
	With  []kernel.Named `json:"with,omitempty"`
	Queue kernel.Named   `json:"queue,omitzero"`
}

func (e *entity) named() kernel.Named { return kernel.Named{Ref: e.ref(), Name: e.title()} }

func (s scope) concernsOf(r *request) concerns {
	subject := s.find(r.Targets[0].Path)
	c := concerns{Name: subject.title(), Queue: kernel.Named{Ref: kernel.Ref{Kind: r.Queue}}}
	if owner := s.Entities.Get(r.Queue); owner != nil {
		c.Queue = owner.named()
	}
	paths := []string{subject.Parent}
	for _, l := range r.Work.Links {
		paths = append(paths, l.Owner, l.Member)
	}
	for _, path := range paths {
		e := s.Entities.Get(path)
		if e != nil && e != subject && path != r.Queue && !slices.Contains(c.With, e.named()) {
			c.With = append(c.With, e.named())
		}
	}
	return c
}

func (r *request) job() kernel.Job {
	return kernel.Job{
		ID: r.ID, Command: cmp.Or(r.Work.Action, string(r.Work.Verb)) + "_" + r.Targets[0].Kind,
		Target: kernel.Named{Ref: r.Targets[0].ref(), Name: r.Concerns.Name},
		With:   r.Concerns.With, Queue: r.Concerns.Queue,
		Status: strings.ToLower(r.Status), Accepted: r.Accepted, Started: r.Started, Finished: r.Finished,
	}
}
