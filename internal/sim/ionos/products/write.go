package products

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// change is a create or an update as a kind's hooks see it.
type change struct {
	Scope
	*item
	// next is the outcome and old what was before, both as stored; old is nil for a create.
	// sent is what the client wrote, with its secrets.
	next, old, sent props
}

func (c change) creating() bool { return c.old == nil }

func (c change) changes(path string) bool { return !same(c.next.At(path), c.old.At(path)) }

// siblings are the other items of the same kind and parent.
func (c change) siblings() []*item {
	return lists.Without(c.all(c.collections()[len(c.collections())-1]), c.item)
}

// unique refuses an item whose properties a sibling has too.
func unique(paths ...string) func(change) *refusal {
	return func(c change) *refusal {
		for _, other := range c.siblings() {
			differs := func(path string) bool { return other.Props.Str(path) != c.next.Str(path) }
			if !slices.ContainsFunc(paths, differs) {
				return conflict("The %s '%s' already exists", c.kind().noun(), other.name())
			}
		}
		return nil
	}
}

// sent reads the properties in a body. An id is that of the path.
func (c call) sent(k *kind, id string) (props, *refusal) {
	var body props
	if json.Unmarshal(bytes.TrimSpace(c.req.Body), &body) != nil {
		return nil, malformed("The request body is not a JSON object")
	}
	switch {
	case c.req.Method == http.MethodPatch && k.barePatch:
		return body, nil
	case body.Child("properties") == nil:
		return nil, malformed("The request body has no properties")
	case c.req.Method == http.MethodPut && k.repeatsID && body.Str("id") != id: // [sdk]
		return nil, malformed("The id in the body must be the one in the path")
	}
	return body.Child("properties"), nil
}

// create makes an item, with the client's id if there is one.
func (c call) create(k *kind, parent *item, id string) (kernel.Response, *refusal) {
	if chosen, err := uuid.Parse(id); id != "" && (err != nil || chosen.Version() != 5) { // [assumed]
		return kernel.Response{}, malformed("The id must be a UUID of version 5")
	}
	sent, no := c.sent(k, id)
	if no = cmp.Or(no, c.checkQuota(k.stored()), c.checkParent(k, parent)); no != nil {
		return kernel.Response{}, no
	}
	parsed, no := c.parse(k.fields, sent, nil, "", true)
	if no != nil {
		return kernel.Response{}, no
	}
	it := c.newItem(k.stored().name, parent, cmp.Or(id, c.Cloud.NewID()), nil)
	if c.Items.Get(it.key()) != nil {
		return kernel.Response{}, conflict("The id is taken in another location")
	}
	it.Region = cmp.Or(it.Region, c.region, wire.Metro(parsed.Str("location")))
	made := c.prepare(k, change{Scope: c.Scope, item: it, next: parsed, sent: sent})
	if no := made.vet(k); no != nil {
		return kernel.Response{}, no
	}
	c.insert(it)
	made.commit(k)
	c.start(it, creating, nil)
	answer := c.echo(k, it)
	if k.reveal != nil {
		k.reveal(c, it, answer)
	}
	return wire.Answer(c.created, answer), nil
}

func (c call) update(k *kind, it *item) (kernel.Response, *refusal) {
	sent, no := c.sent(k, it.ID)
	if no = cmp.Or(no, c.checkParent(k, c.parentOf(it)), c.checkIdle(it)); no != nil {
		return kernel.Response{}, no
	}
	whole, old := c.req.Method == http.MethodPut, k.own(it.Props)
	parsed, no := c.parse(k.fields, sent, old, "", whole)
	if no != nil {
		return kernel.Response{}, no
	}
	next := patch(old, parsed)
	if whole {
		next = replace(k.fields, old, parsed)
	}
	for _, f := range k.fields {
		if !whole && f.is(fixed) && parsed[f.name] != nil { // A PATCH has no such field. [sdk]
			return kernel.Response{}, invalid(f.name, "Attribute is not allowed in update requests")
		}
	}
	changed := c.prepare(k, change{Scope: c.Scope, item: it, next: next, old: it.Props, sent: sent})
	if no := cmp.Or(checkChanges(k.fields, old, next, ""), changed.vet(k)); no != nil {
		return kernel.Response{}, no
	}
	it.Picked = slices.DeleteFunc(it.Picked, func(name string) bool { return !same(old[name], next[name]) })
	changed.commit(k)
	c.start(it, updating, changed.old)
	return wire.Answer(c.updated, c.echo(k, it)), nil
}

func (c call) delete(k *kind, it *item) (kernel.Response, *refusal) {
	if it.Phase != deleting {
		if no := c.checkParent(k, c.parentOf(it)); no != nil {
			return kernel.Response{}, no
		}
		if release := it.kind().release; release != nil {
			if no := release(c.Scope, it); no != nil {
				return kernel.Response{}, no
			}
		}
		c.start(it, deleting, it.Props)
	}
	switch {
	case k.silentDelete:
		return wire.Answer(http.StatusAccepted, nil), nil
	case c.deleted == http.StatusOK:
		return ok(c.echo(k, it))
	}
	return wire.Answer(c.deleted, nil), nil
}

// echo is the answer to a write, which shows it even while reads do not.
func (c call) echo(k *kind, it *item) props {
	fresh := *it
	fresh.Stale = nil
	return c.render(k, &fresh)
}

// prepare fills in what the client left open, and puts the outcome into the stored form.
func (s Scope) prepare(k *kind, c change) change {
	for _, f := range k.fields {
		if c.next[f.name] == nil && f.pick != nil {
			c.next[f.name], c.Picked = f.pick(s), append(c.Picked, f.name)
		}
	}
	complete(k.fields, c.next)
	if k.toStored != nil {
		c.next = c.old.With(k.toStored(c.next))
		complete(k.stored().fields, c.next)
	}
	return c
}

func (c change) vet(k *kind) *refusal {
	if k.check != nil {
		if no := k.check(c); no != nil {
			return no
		}
	}
	return c.checkConnections()
}

func (c change) commit(k *kind) {
	c.Props, c.Modified = c.next, c.Now
	if k.accept != nil {
		k.accept(c)
	}
}

// checkQuota takes a quota of 0 for a contract that lacks the product.
func (c call) checkQuota(k *kind) *refusal {
	most, capped := c.Conditions.Quotas[k.name]
	switch {
	case !capped || len(lists.Where(c.all(k.name), (*item).isObject)) < most:
		return nil
	case most == 0:
		return errNoFeature
	}
	return &refusal{ // [assumed]
		http.StatusUnprocessableEntity, "paas-quota-1",
		"Resource limit exceeded: the contract allows at most " + wire.Text(most) + " of type " + k.name,
	}
}

// checkParent refuses a write below an item that cannot take it now. [assumed]
func (c call) checkParent(k *kind, parent *item) *refusal {
	if parent == nil {
		return nil
	}
	if parent.Phase == deleting || k.needsReadyParent && !parent.Born {
		return notReady(parent, parent.Phase)
	}
	if k.busiesParent && c.Strict(oneWriteAtOnce) {
		return c.checkIdle(parent)
	}
	return nil
}

// checkIdle refuses an update of what is being deleted and, under the switch, of a busy cluster. [assumed]
func (c call) checkIdle(it *item) *refusal {
	now := c.phaseOf(it)
	if now == deleting || (now == creating || now == updating) && it.kind().takes == clusterTime &&
		c.Strict(oneWriteAtOnce) {
		return notReady(it, now)
	}
	return nil
}

func notReady(it *item, now phase) *refusal {
	return conflict("The %s is not ready: its state is %s", it.kind().noun(), it.kind().api.states[now])
}
