package ionos

import (
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// The one user who acts in a simulated contract.
const (
	ownerEmail     = "owner@example.com"
	ownerID        = "00000000-0000-4000-8000-000000000001"
	contractNumber = 30000001
)

// [spec]

func (c call) reference(kind, id, path string) object {
	return object{"id": id, "type": kinds[kind].apiType, "href": c.href(path)}
}

// render shows an entity: below depth 0 as a reference, otherwise with its
// collections one level less deep. [live]
func (c call) render(e *entity, depth int) object {
	body := c.reference(e.Kind, e.ID, e.Path)
	if depth < 0 {
		return body
	}
	properties := c.renderProps(e.kind().fields, c.seen(e))
	for _, name := range bootDevices { // References expand too. [live]
		if device := c.bootDevice(e, properties, name); device != nil {
			properties[name] = c.render(device, depth-1)
		}
	}
	body["metadata"], body["properties"] = c.metadata(e), object(properties)
	nested := object{}
	for _, r := range e.kind().relations {
		if r.unlisted {
			continue
		}
		collection := c.collection(e, r.segment)
		if depth > 0 {
			collection["items"] = c.items(anyOrder(c.scope, c.shown(e, r)), depth-2)
		}
		nested[r.segment] = collection
	}
	if len(nested) > 0 {
		body["entities"] = nested
	}
	return e.Overlay.Apply(body)
}

// seen is the entity's properties as a reader gets them now.
func (s scope) seen(e *entity) props {
	stored := e.Props
	if e.Stale != nil && s.Now.Before(e.LagsUntil) {
		stored = e.Stale
	}
	p := stored.With(nil)
	if derive := e.kind().derive; derive != nil && !e.Unborn && s.Ghosts[e.Path] != e {
		derive(s, e, p)
	}
	return p
}

// renderProps gives unset and write-only properties as explicit nulls. [live]
func (s scope) renderProps(fields []field, p props) props {
	shown := props{}
	for _, f := range fields {
		shown[f.name] = p[f.name]
		if f.is(secret | writeOnly) {
			shown[f.name] = nil
		} else if items := p.List(f.name); f.is(unordered) && items != nil {
			shown[f.name] = anyOrder(s, items)
		}
	}
	return shown
}

// anyOrder copies a list whose order is not stable. [report]
func anyOrder[T any](s scope, items []T) []T { return kernel.Unordered(s.Env, shuffled, items) }

// Times end in Z. [sdk]
func (s scope) metadata(e *entity) object {
	metadata := object{
		"etag":        digest(e.Path + e.Modified.String()),
		"createdDate": kernel.Stamp(e.Created), "createdBy": ownerEmail, "createdByUserId": ownerID,
		"lastModifiedDate": kernel.Stamp(e.Modified), "lastModifiedBy": ownerEmail, "lastModifiedByUserId": ownerID,
	}
	if !e.kind().stateless {
		metadata["state"] = s.stateOf(e)
	}
	return metadata
}

func (s scope) stateOf(e *entity) string {
	switch {
	case e.State != "":
		return e.State
	case e.Unborn || e.Pending > 0 || s.Ghosts[e.Path] == e: // [spec]
		return "BUSY"
	case len(s.Queues.Of(e.Path)) > 0: // A data center is busy while anything in it is. [assumed]
		return "BUSY"
	case e.Kind == "backup_unit" && s.Strict(backupUnitBusy): // It may never look ready. [report]
		return "BUSY"
	case e.Props.Str("vmState") == shutOff: // [assumed]
		return "INACTIVE"
	default:
		return "AVAILABLE"
	}
}

// The id and type of a collection. [live]
func (c call) collection(owner *entity, segment string) object {
	return object{
		"id": strings.TrimPrefix(owner.ID+"/"+segment, "/"), "type": "collection",
		"href": c.href(owner.Path + "/" + segment),
	}
}

func (c call) items(members []*entity, depth int) []any {
	return lists.Each(members, func(e *entity) any { return c.render(e, depth) })
}
