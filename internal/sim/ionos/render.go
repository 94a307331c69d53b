package ionos

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The one user who acts in a simulated contract.
const (
	ownerEmail     = "owner@example.com"
	ownerID        = "00000000-0000-4000-8000-000000000001"
	contractNumber = 30000001
)

var usualPage = [2]int{1000, 10000} // [spec]

// Times end in Z. [sdk]
func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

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
	for _, name := range []string{"bootVolume", "bootCdrom"} { // References expand too. [live]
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
			collection["items"] = c.items(c.mixed(c.shown(e, r)), depth-2)
		}
		nested[r.segment] = collection
	}
	if len(nested) > 0 {
		body["entities"] = nested
	}
	return body
}

// seen is the entity's properties as a reader gets them now.
func (s scope) seen(e *entity) props {
	stored := e.Props
	if e.Stale != nil && s.Now.Before(e.LagsUntil) {
		stored = e.Stale
	}
	p := stored.with(nil)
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
		} else if items := p.list(f.name); f.is(unordered) && items != nil {
			shown[f.name] = shuffle(s, items)
		}
	}
	return shown
}

// shuffle reorders a list under the switch: order is not stable. [report]
func shuffle[T any](s scope, items []T) []T {
	if s.Strict(shuffled) {
		s.Rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	return items
}

func (s scope) mixed(members []*entity) []*entity { return shuffle(s, members) }

func (c call) metadata(e *entity) object {
	metadata := object{
		"etag":        digest(e.Path + e.Modified.String()),
		"createdDate": stamp(e.Created), "createdBy": ownerEmail, "createdByUserId": ownerID,
		"lastModifiedDate": stamp(e.Modified), "lastModifiedBy": ownerEmail, "lastModifiedByUserId": ownerID,
	}
	if !e.kind().stateless {
		metadata["state"] = c.stateOf(e)
	}
	return metadata
}

func (s scope) stateOf(e *entity) string {
	switch {
	case e.State != "":
		return e.State
	case e.Unborn || e.Pending > 0 || s.Ghosts[e.Path] == e: // [spec]
		return "BUSY"
	case len(s.Lines[e.Path]) > 0: // A data center is busy while anything in it is. [assumed]
		return "BUSY"
	case e.Kind == "backup_unit" && s.Strict(backupUnitBusy): // It may never look ready. [report]
		return "BUSY"
	case e.Props.str("vmState") == shutOff: // [assumed]
		return "INACTIVE"
	default:
		return "AVAILABLE"
	}
}

// The id and type of a collection. [live]
func (c call) collection(owner *entity, segment string) object {
	return object{"id": strings.TrimPrefix(owner.ID+"/"+segment, "/"), "type": "collection", "href": c.href(owner.Path + "/" + segment)}
}

func (c call) items(members []*entity, depth int) []any {
	return mapped(members, func(e *entity) any { return c.render(e, depth) })
}

func (c call) list(where place) (any, *refusal) {
	members := filtered(c.shown(where.owner, where.relation), c.passesFilters)
	body := c.collection(where.owner, where.relation.segment)
	name := c.req.Query.Get("orderBy") // [sdk]
	if name != "" {
		slices.SortStableFunc(members, func(a, b *entity) int { return cmp.Compare(asText(a.Props[name]), asText(b.Props[name])) })
	}
	members, no := paged(c, body, members, cmp.Or(where.relation.page, usualPage))
	if name == "" {
		members = c.mixed(members)
	}
	body["items"] = c.items(members, c.depth-1)
	return body, no
}

// passesFilters applies filter.<property>: a part of the value, in any case. A
// property that does not exist matches nothing. [report]
func (c call) passesFilters(e *entity) bool {
	for key, values := range c.req.Query {
		name, isFilter := strings.CutPrefix(key, "filter.")
		if !isFilter {
			continue
		}
		f, known := fieldNamed(e.kind().fields, name)
		if !known || f.is(secret) || !containsFold(asText(e.Props[name]), values[0]) {
			return false
		}
	}
	return true
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// paged cuts out one page, and adds its links to the body. There is no total. [spec]
func paged[T any](c call, body object, all []T, sizes [2]int) ([]T, *refusal) {
	offset, badOffset := c.intParam("offset", 0, 0, 1<<30)
	limit, badLimit := c.intParam("limit", sizes[0], 1, sizes[1])
	most, badMost := c.intParam("maxResults", len(all), 0, 1<<30)
	if no := firstOf(badOffset, badLimit, badMost); no != nil {
		return nil, no
	}
	all = all[:min(most, len(all))]
	from := func(offset int) string {
		query := maps.Clone(c.req.Query)
		query.Set("offset", strconv.Itoa(offset))
		query.Set("limit", strconv.Itoa(limit))
		return c.href(c.req.Path) + "?" + query.Encode()
	}
	links := object{"self": from(offset)}
	if offset > 0 {
		links["prev"] = from(max(offset-limit, 0))
	}
	if offset+limit < len(all) {
		links["next"] = from(offset + limit)
	}
	body["offset"], body["limit"], body["_links"] = offset, limit, links
	return all[min(offset, len(all)):min(offset+limit, len(all))], nil
}
