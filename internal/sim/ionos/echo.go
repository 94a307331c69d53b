package ionos

import (
	"maps"
	"net/http"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
)

// echo is the body of a write's answer: the input, not what will be stored. [live]
func (c call) echo(job work, shown *entity, status int) any {
	switch {
	case shown == nil && (status == http.StatusOK || c.req.Method == http.MethodPut):
		return object{}
	case shown == nil:
		return nil
	}
	body := c.render(shown, c.depth)
	if job.Verb == verbUpdate {
		maps.Copy(wire.AsProps(body["properties"]), c.renderProps(shown.kind().fields, shown.Props.With(job.Props)))
	}
	if job.Verb == verbCreate && len(job.Created) > 1 {
		body["entities"] = c.echoNested(shown)
	}
	return body
}

// echoNested shows the children of a composite create with their ids, at any depth. [tests]
func (c call) echoNested(e *entity) object {
	nested := object{}
	for _, r := range e.kind().relations {
		if members := c.below(e, r.segment); len(members) > 0 {
			collection := c.collection(e, r.segment)
			collection["items"] = lists.Each(members, func(member *entity) any {
				item := c.render(member, 0)
				if below := c.echoNested(member); len(below) > 0 {
					item["entities"] = below
				}
				return item
			})
			nested[r.segment] = collection
		}
	}
	return nested
}
