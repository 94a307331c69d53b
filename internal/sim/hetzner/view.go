package hetzner

import (
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// View implements [kernel.World].
func (w *world) View(env *kernel.Env) kernel.View {
	c := &call{world: w, env: env}
	return kernel.View{
		Objects: append([]kernel.Object{}, slices.Concat(
			describeAll(c, sshKeys), describeAll(c, servers), describeAll(c, images), describeAll(c, primaryIPs),
			describeAll(c, floatingIPs), describeAll(c, networks), describeAll(c, firewalls), describeAll(c, volumes),
			describeAll(c, placementGroups), describeAll(c, balancers), describeAll(c, certificates), describeAll(c, zones),
			describeAll(c, storageBoxes),
		)...),
		Jobs:    c.jobs(),
		Buckets: []kernel.Level{w.RequestBucket.Level(env, requestLimit), w.ActionBucket.Level(env, actionLimit)},
	}
}

// entry is an object of a view while it is being filled in, with the objects that it contains.
type entry struct {
	kernel.Object
	parts []*entry
}

type describable interface {
	row
	describe(c *call, e *entry)
}

func newEntry(noun, id, name string, l labels) *entry {
	e := &entry{Object: kernel.Object{Kind: noun, ID: id, Name: name, Settings: map[string]string{}}}
	if len(l) > 0 {
		e.Labels = maps.Clone(l)
	}
	return e
}

func describeAll[T describable](c *call, k kind[T]) (objects []kernel.Object) {
	for _, item := range k.table(c.world).rows {
		b := item.meta()
		e := newEntry(k.noun, decimal(b.ID), b.Name, b.Labels)
		if b.Name == defaultName(k.noun, b.ID) {
			e.Name = "" // Nobody chose it, and it holds the id.
		}
		e.set("protected", b.Protected)
		item.describe(c, e)
		objects = append(objects, e.Object)
		for _, part := range e.parts {
			part.Parent = &kernel.Ref{Kind: e.Kind, ID: e.ID}
			objects = append(objects, part.Object)
		}
	}
	return objects
}

func (e *entry) part(noun, id, name string, l labels) *entry {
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
	for i, a := range c.Actions {
		if !a.Open && i < len(c.Actions)-kernel.RecentJobs {
			continue
		}
		job := kernel.Job{
			ID: decimal(a.ID), Command: a.Command, Status: "running", Accepted: a.Accepted, Started: a.Begins,
			Target: kernel.Ref{Kind: a.Resources[0].Type, ID: decimal(a.Resources[0].ID)},
		}
		switch {
		case a.Begins.After(c.env.Now):
			job = kernel.Job{ID: job.ID, Command: job.Command, Target: job.Target, Status: "queued", Accepted: a.Accepted}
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
