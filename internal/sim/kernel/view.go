package kernel

import (
	"maps"
	"slices"
	"time"
)

// View is a project's contents in terms common to all clouds. It holds no secret.
type View struct {
	// Objects are what the project's owner made and would pay for; no catalogue entries.
	Objects []Object `json:"objects"`
	// Jobs are the unfinished and the most recent actions or requests, oldest first.
	Jobs    []Job   `json:"jobs"`
	Buckets []Level `json:"buckets"`
}

// Object is one thing in a cloud.
type Object struct {
	// Kind is the API's noun in snake case, such as "server" or "primary_ip".
	Kind string `json:"kind"`
	// ID is unique within the kind.
	ID     string            `json:"id"`
	Name   string            `json:"name"`
	Status string            `json:"status,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	// Settings are what a client chose. They leave out ids, times and whatever
	// the cloud picked, so two runs of one configuration have equal settings.
	Settings map[string]string `json:"settings,omitempty"`
	// Addresses are the object's IP addresses or ranges.
	Addresses []string `json:"addresses,omitempty"`
	// Price is what the object costs. It is nil if the object is Free, and if the catalogue has no price for it.
	Price *Price `json:"price,omitempty"`
	Free  bool   `json:"free,omitempty"`
	// Parent contains the object: a subnet's network, a LAN's data center.
	Parent *Ref `json:"parent,omitempty"`
	// Tenant is set for what is no part of its parent, so that another client may own it: a cluster's database.
	Tenant bool `json:"tenant,omitempty"`
	// Links are what it is attached or assigned to.
	Links []Ref `json:"links,omitempty"`
	// Assumed is set for an object that no request made: see [Sim.Assume].
	Assumed bool `json:"assumed,omitempty"`
}

// Unpriced reports whether the object costs an amount that is not known.
func (o Object) Unpriced() bool { return o.Price == nil && !o.Free }

// Price is a net price for a month of use.
type Price struct {
	Monthly float64 `json:"monthly"`
	// Currency is a code such as "EUR".
	Currency string `json:"currency"`
}

// Ref points to the object.
func (o Object) Ref() Ref { return Ref{o.Kind, o.ID} }

// Ref points to an [Object].
type Ref struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

// Named is an object with the name that it had then. It may be gone.
type Named struct {
	Ref
	Name string `json:"name,omitempty"`
}

// RecentJobs is how many of the latest jobs a view holds, besides older ones that are unfinished.
const RecentJobs = 50

// Job is a Hetzner action or an IONOS request.
type Job struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	Target  Named  `json:"target"`
	// With are the other objects concerned, such as the network that a server joins.
	With []Named `json:"with,omitempty"`
	// Queue is the object whose jobs run one at a time, if this is one of them.
	Queue Named `json:"queue,omitzero"`
	// Status is "queued", "running", "done" or "failed".
	Status   string    `json:"status"`
	Accepted time.Time `json:"accepted"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
}

// Project is a snapshot of one project.
type Project struct {
	ID     string          `json:"id"`
	Access Access          `json:"access"`
	Clouds map[string]View `json:"clouds"`
}

// Objects lists all that the projects hold.
func Objects(projects []Project) []Object {
	var objects []Object
	for _, project := range projects {
		for _, cloud := range slices.Sorted(maps.Keys(project.Clouds)) {
			objects = append(objects, project.Clouds[cloud].Objects...)
		}
	}
	return objects
}

// Projects describes every project, in the order of their ids.
func (s *Sim) Projects() []Project {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.advanceAll()
	views := make([]Project, 0, s.kept.Projects.Len())
	for _, id := range s.kept.Projects.Keys() {
		p := s.kept.Projects.Get(id)
		view := Project{ID: id, Access: p.access, Clouds: map[string]View{}}
		for _, cloud := range s.clouds {
			if world := p.Worlds.Get(cloud.Name()); world != nil {
				var contents View
				s.journal.Reading(func() { contents = world.View(s.env(p)) })
				for i, object := range contents.Objects {
					contents.Objects[i].Assumed = p.assumed[object.Ref()]
				}
				view.Clouds[cloud.Name()] = contents
			}
		}
		views = append(views, view)
	}
	return views
}
