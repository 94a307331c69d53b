package hetzner

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/kernel"
)

// View implements [kernel.World].
func (w *world) View(env *kernel.Env) kernel.View {
	c := &call{world: w, env: env}
	objects := []kernel.Object{}
	for _, noun := range nouns {
		for _, id := range w.tableOf(noun).ids() {
			item := w.tableOf(noun).item(id)
			entries := c.entriesOf(noun, item, false)
			c.setPrice(entries[0], item)
			objects = append(objects, lists.Each(entries, func(e *entry) kernel.Object { return e.Object })...)
		}
	}
	return kernel.View{
		Objects: objects,
		Jobs:    c.jobs(),
		Buckets: []kernel.Level{w.RequestBucket.Level(env, requestLimit), w.ActionBucket.Level(env, actionLimit)},
	}
}

// entry is an object of a view while it is being filled in, with the objects that it contains.
type entry struct {
	kernel.Object
	parts     []*entry
	forEvents bool
}

type describable interface {
	meta() *base
	describe(c *call, e *entry)
}

func newEntry(noun, id, name string, l label.Set) *entry {
	e := &entry{Object: kernel.Object{Kind: noun, ID: id, Name: name, Settings: map[string]string{}}}
	if len(l) > 0 {
		e.Labels = maps.Clone(l)
	}
	return e
}

// entriesOf describes an object, and then its parts.
func (c *call) entriesOf(noun string, item describable, forEvents bool) []*entry {
	b := item.meta()
	e := newEntry(noun, decimal(b.ID), b.Name, b.Labels)
	if e.forEvents = forEvents; b.Name == defaultName(noun, b.ID) {
		e.Name = "" // Nobody chose it, and it holds the id.
	}
	e.set("protected", b.Protected)
	item.describe(c, e)
	for _, part := range e.parts {
		part.Parent, part.Free = new(e.Ref()), true
	}
	return append([]*entry{e}, e.parts...)
}

// mention is how settings name another object. In a view that is its name, which two runs share.
// For events it is its id, which stays when the other object is renamed or deleted.
func (e *entry) mention(id int64, name string) string {
	if e.forEvents && id != 0 {
		return decimal(id)
	}
	return name
}

func (e *entry) part(noun, id, name string, l label.Set) *entry {
	part := newEntry(noun, id, name, l)
	e.parts = append(e.parts, part)
	return part
}

// set records a setting, unless it is off or empty.
func (e *entry) set(key string, value any) {
	if shown := text(value); shown != "" && shown != "false" {
		e.Settings[key] = shown
	}
}

// setAll records a setting whose order means nothing.
func (e *entry) setAll(key string, values []string) {
	e.set(key, strings.Join(slices.Sorted(slices.Values(values)), ", "))
}

func (e *entry) link(noun string, ids ...int64) {
	for _, id := range slices.Sorted(slices.Values(lists.Without(ids, 0))) {
		e.Links = append(e.Links, kernel.Ref{Kind: noun, ID: decimal(id)})
	}
}

func (c *call) jobs() []kernel.Job {
	jobs := []kernel.Job{}
	for i, a := range c.Actions.All() {
		if !a.Open && i < c.Actions.Len()-kernel.RecentJobs {
			continue
		}
		job := kernel.Job{
			ID: decimal(a.ID), Command: a.Command, Status: "running", Accepted: a.Accepted, Started: a.Begins,
		}
		a.nameObjects(&job)
		switch {
		case a.Begins.After(c.env.Now):
			job.Status, job.Started = "queued", time.Time{}
		case a.Open: // Work whose effect is late still counts as running.
		case a.Error != nil:
			job.Status, job.Finished = "failed", a.Ends
		default:
			job.Status, job.Finished = "done", a.Ends
		}
		jobs = append(jobs, job)
	}
	return jobs
}

func (a *action) nameObjects(job *kernel.Job) {
	for i, object := range a.Resources {
		named := kernel.Named{Ref: object.common()}
		if i < len(a.Names) { // Data of version 1 has none.
			named.Name = a.Names[i]
		}
		if i == 0 {
			job.Target = named
		} else {
			job.With = append(job.With, named)
		}
		if object == a.Queue {
			job.Queue = named
		}
	}
}
