package ionos

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/settle/settle/internal/sim/kernel"
)

// write turns a POST, PUT, PATCH or DELETE into work.
func (c call) write(where place) (kernel.Response, *refusal) {
	var body props
	if len(bytes.TrimSpace(c.req.Body)) > 0 && json.Unmarshal(c.req.Body, &body) != nil {
		return kernel.Response{}, &refusal{http.StatusBadRequest, "101", "The request body is not a JSON object"}
	}
	job := &work{}
	shown, no := c.plan(job, where, body)
	if no == nil {
		no = c.vet(*job)
	}
	if no != nil {
		c.discard(job.Created)
		return kernel.Response{}, no
	}
	return c.submit(*job, body, shown), nil
}

// plan fills in the work, and returns the entity that the answer shows, if any.
func (c call) plan(job *work, where place, body props) (*entity, *refusal) {
	method, r := c.req.Method, where.relation
	switch {
	case where.extra != "":
		return c.planAction(job, where, body)
	case r.list != nil:
	case r.home != nil:
		return c.planLinks(job, where, body)
	case method == http.MethodPost && kinds[r.kind].methods != "" &&
		r.kind != "snapshot" && (where.id != "") == (r.kind == "share"):
		job.Verb = verbCreate
		return c.build(job, where, body)
	case where.id != "" && slices.Contains(strings.Fields(kinds[r.kind].methods), method):
		e, no := c.member(where)
		if no != nil {
			return nil, no
		}
		if method == http.MethodDelete {
			*job = work{Verb: verbDelete, Path: e.Path, WithVolumes: c.req.Query.Get("deleteVolumes") == "true"}
			if e.State == failedDestroying { // [tests]
				return nil, refused(
					"The resource is already marked for deletion. Current state of the resource is %s.", e.State,
				)
			}
			return nil, nil
		}
		return e, c.planUpdate(job, e, body)
	}
	return nil, notModelled(c.req)
}

func (c call) planAction(job *work, where place, body props) (*entity, *refusal) {
	_, known := where.owner.kind().actions[where.extra]
	switch {
	case c.req.Method == http.MethodPost && known:
		*job = work{Verb: verbAction, Path: where.owner.Path, Action: where.extra, Props: body.Child("properties")}
		return nil, nil
	case c.req.Method == http.MethodPost && where.owner.Kind == "volume" && where.extra == "create-snapshot":
		job.Verb = verbCreate
		snapshots, _ := root.kind().relation("snapshots")
		snapshot, no := c.build(job, place{owner: root, relation: snapshots}, body)
		if no == nil {
			snapshot.Props[sourceVolume] = where.owner.Path
		}
		return snapshot, no
	}
	return nil, notModelled(c.req)
}

func (c call) planLinks(job *work, where place, body props) (*entity, *refusal) {
	method, r := c.req.Method, where.relation
	*job = work{Verb: verbRelink, Path: where.owner.Path}
	switch {
	case r.whole && method == http.MethodPut && where.id == "": // The list of ids replaces the members. [sdk]
		job.Links = []link{{Owner: where.owner.Path, Segment: r.segment, Drop: true}}
		if len(body.Strs("ids")) > groupsPerMember {
			return nil, refused("At most %d security groups can be attached", groupsPerMember)
		}
		for _, id := range body.Strs("ids") {
			if _, no := c.refer(job, where, id); no != nil {
				return nil, no
			}
		}
		return nil, nil
	case !r.whole && method == http.MethodPost && where.id == "" && body.Has("id"):
		return c.refer(job, where, body.Str("id"))
	case r.kind == "volume" && method == http.MethodPost && where.id == "":
		job.Verb = verbCreate
		return c.build(job, where, body)
	case !r.whole && method == http.MethodDelete && where.id != "": // This only detaches. [sdk]
		member, no := c.member(where)
		if no == nil {
			job.Links = []link{{Owner: where.owner.Path, Segment: r.segment, Member: member.Path, Drop: true}}
		}
		return nil, no
	}
	return nil, notModelled(c.req)
}

func (c call) refer(job *work, where place, id string) (*entity, *refusal) {
	for _, member := range c.members(where.relation.home(where.owner)) {
		if member.ID == id && c.visible(member) {
			job.Links = append(job.Links, link{
				Owner: where.owner.Path, Segment: where.relation.segment, Member: member.Path,
			})
			return member, nil
		}
	}
	return nil, errNotFound
}

// build adds an unborn entity, and those that the body nests in it. [sdk]
func (c call) build(job *work, where place, body props) (*entity, *refusal) {
	k := kinds[where.relation.kind]
	sent, no := c.parseProps(k.fields, body.Child("properties"), "", true)
	if no != nil {
		return nil, no
	}
	if most, capped := c.Conditions.Quotas[k.name]; capped && len(c.Members.Of(k.name)) >= most { // [assumed]
		return nil, refused("Resource limit exceeded: the contract allows at most %d of type %s", most, k.name)
	}
	parent, collection, id := where.owner, where.collection(), where.id
	if where.relation.home != nil {
		parent, collection = c.datacenterOf(where.owner), where.relation.home(where.owner)
	}
	if k.id != nil {
		id = k.id(change{scope: c.scope, entity: parent, sent: sent})
	} else if id == "" {
		id = c.newID()
	}
	if c.Entities.Get(collection+"/"+id) != nil {
		return nil, refused("The %s '%s' already exists", k.name, id)
	}
	e := c.insert(k.name, parent, collection, id, sent)
	e.Unborn, job.Created = true, append(job.Created, e.Path)
	c.join(where.collection(), e)
	if k.accept != nil {
		k.accept(change{scope: c.scope, entity: e, next: sent, sent: sent})
	}
	return e, c.buildNested(job, e, body.Child("entities"))
}

func (c call) buildNested(job *work, e *entity, nested props) *refusal {
	for _, r := range e.kind().relations {
		for _, item := range nested.Child(r.segment).Children("items") {
			var no *refusal
			switch where := (place{owner: e, relation: r}); {
			case r.home != nil && item.Has("id"):
				_, no = c.refer(job, where, item.Str("id"))
			case r.list != nil || r.unlisted || kinds[r.kind].methods == "" || r.home != nil && r.kind != "volume":
				no = refused("'%s' cannot be created along with a %s", r.segment, e.Kind)
			default:
				_, no = c.build(job, where, item)
			}
			if no != nil {
				return no
			}
		}
	}
	return nil
}

// planUpdate reads a PATCH, whose body is the bare properties, or a PUT, which
// wraps them and resets what it leaves out. [sdk]
func (c call) planUpdate(job *work, e *entity, body props) *refusal {
	whole, fields := c.req.Method == http.MethodPut, e.kind().fields
	if whole {
		body = body.Child("properties")
	}
	sent, no := c.parseProps(fields, body, "", false)
	if no != nil {
		return no
	}
	for _, f := range fields {
		_, given := sent[f.name]
		switch {
		case f.is(fixed) && sent[f.name] != nil: // [sdk]
			return invalid(f.name, "Attribute is not allowed in update requests")
		case f.is(fixed):
			delete(sent, f.name)
		case !whole || given || f.is(readOnly|secret|keptByPut):
		case f.is(required):
			return invalid(f.name, "Attribute '%s' is required", f.name)
		default:
			sent[f.name] = nil
		}
	}
	*job = work{Verb: verbUpdate, Path: e.Path, Props: sent}
	return nil
}

func (c call) subjectOf(job work) *entity {
	if job.Verb == verbCreate {
		return c.Entities.Get(job.Created[0])
	}
	return c.Entities.Get(job.Path)
}

func (c call) vet(job work) *refusal {
	if no := c.check(job); no != nil {
		return no
	}
	no := c.admit(job)
	if no != nil && no.code == "200" && c.subjectOf(job).kind().style == queued && c.Strict(lateRefusals) {
		return nil
	}
	return no
}

func (c call) submit(job work, body props, shown *entity) kernel.Response {
	subject, status := c.subjectOf(job), http.StatusAccepted
	if c.Aim(subject.ref()); subject.Kind == "label" {
		c.Aim(c.find(subject.Parent).ref())
	}
	var r *request
	switch style := subject.kind().style; {
	case subject.Kind == "backup_unit" && c.Strict(untrackedBackups): // Its Location answers 404. [report]
		c.perform(job, 0)
		r = &request{ID: c.newID()}
	case style == atOnce:
		c.perform(job, 0) // It has just been vetted.
		status = http.StatusOK
		if job.Verb == verbCreate {
			status = http.StatusCreated
		}
	case style == stateful:
		c.enqueue(job, subject, nil) // Calls to /k8s are not in the request log. [assumed]
	default:
		r = c.enqueue(job, subject, c.logged(body))
		if subject.Kind == "s3_key" && job.Verb == verbCreate { // [spec]
			status = http.StatusOK
		}
	}
	response := answer(status, c.echo(job, shown, status))
	if r != nil { // The request's status, not the object. [live]
		response.Header.Set("Location", c.href("/requests/"+r.ID+"/status"))
	}
	return response
}
