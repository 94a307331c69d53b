package ionos

import (
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
)

var labels = relation{segment: "labels", kind: "label", unlisted: true}

func labelKind() kind {
	return kind{
		name: "label", apiType: "label", methods: putMethods, style: atOnce, stateless: true,
		fields: []field{matching("key", `[^/]+`).with(required | keptByPut), text("value").with(required)},
		id:     func(c change) string { return c.sent.Str("key") }, // [spec]
		check: func(c change) *refusal {
			if c.next.Str("key") != c.ID {
				return invalid("key", "The key of a label cannot change") // [assumed]
			}
			return nil
		},
	}
}

func (c call) allLabels() object {
	body := c.collection(root, "labels")
	body["items"] = lists.Each(c.members("label"), func(label *entity) any {
		owner, item := c.find(label.Parent), c.render(label, c.depth-1)
		item["id"] = "urn:label:" + owner.kind().apiType + ":" + owner.ID + ":" + label.ID // [spec]
		if p := wire.AsProps(item["properties"]); p != nil {
			p["resourceId"], p["resourceType"], p["resourceHref"] = owner.ID, owner.kind().apiType, c.href(owner.Path)
		}
		return item
	})
	return body
}
