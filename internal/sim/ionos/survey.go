package ionos

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/settle/settle/internal/sim/ionos/buckets"
	"github.com/settle/settle/internal/sim/ionos/products"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// The answers that a twin keeps whole.
const (
	contractsPath      = "/contracts"
	versionsPath       = "/k8s/versions"
	defaultVersionPath = "/k8s/versions/default"
)

const allLabelsPath = "/labels"

// Survey reads a contract with its catalogues. The capture holds each collection by its path, with nothing nested.
func Survey(ctx context.Context, source twin.Source) (*kernel.Capture, error) {
	s := surveyor{twin.NewSurvey(Cloud{}.Name(), source)}
	s.below(ctx, root.kind(), "", nil)
	for _, label := range s.pages(ctx, allLabelsPath, 1) {
		s.Keep(allLabelsPath, label)
	}
	for _, path := range []string{contractsPath, versionsPath, defaultVersionPath} {
		var answer json.RawMessage
		if s.Read(ctx, s.Get, path, &answer) {
			s.Capture.Answers[path] = answer
		}
	}
	buckets.Survey(ctx, s.Survey)
	products.Survey(ctx, s.Survey)
	return s.Finish()
}

type surveyor struct{ *twin.Survey }

// surveyed reports whether a collection holds anything that no other does. Labels are read all at once.
func (r relation) surveyed() bool { return r.list == nil && r.kind != "label" }

// nestedDepth is how deep to read an entity so that all which it contains comes along.
// A data center can be too large for one answer, so each of its collections is read by itself.
func (k *kind) nestedDepth() (depth int) {
	for _, r := range k.relations {
		switch {
		case !r.surveyed() || r.unlisted || k.name == "datacenter":
		case r.home != nil:
			depth = max(depth, 1)
		default:
			depth = max(depth, 2+kinds[r.kind].nestedDepth())
		}
	}
	return depth
}

// below keeps the collections of one entity, and asks for those that its answer does not hold in full.
func (s surveyor) below(ctx context.Context, k *kind, path string, answer props) {
	nested := answer.Child("entities")
	for _, segment := range slices.Sorted(maps.Keys(nested)) {
		if _, known := k.relation(segment); !known && segment != "labels" && mayHoldItems(nested.Child(segment)) {
			s.Gap("the twin lacks %s/%s, which the simulator does not model", path, segment)
		}
	}
	for _, r := range k.relations {
		if !r.surveyed() || r.kind == "gpu" && serverType(answer.Child("properties")) != "GPU" {
			continue
		}
		collection, member := path+"/"+r.segment, kinds[r.kind]
		items, whole := wholeCollection(nested.Child(r.segment), r)
		switch {
		case whole:
		case r.home != nil:
			items = s.pages(ctx, collection, 0)
		default:
			items = s.pages(ctx, collection, member.nestedDepth()+1)
		}
		for _, item := range items {
			if r.home != nil {
				s.Keep(collection, object{"id": item["id"]})
				continue
			}
			s.keep(collection, member, item)
			if id := item.Str("id"); id != "" && len(member.relations) > 0 {
				s.below(ctx, member, collection+"/"+url.PathEscape(id), item)
			}
		}
	}
}

func mayHoldItems(collection props) bool {
	return collection["items"] == nil || collection.Has("items")
}

func wholeCollection(collection props, r relation) (items []props, whole bool) {
	items = collection.Children("items")
	shallow := r.home == nil && slices.ContainsFunc(items, func(item props) bool { return item["properties"] == nil })
	return items, collection["items"] != nil && !shallow && !collection.Child("_links").Has("next")
}

// pages reads a collection to its end. An item that moves to the next page meanwhile is kept once.
func (s surveyor) pages(ctx context.Context, collection string, depth int) (all []props) {
	seen, path := map[string]bool{}, fmt.Sprintf("%s?depth=%d", collection, depth)
	for offset := 0; ; {
		var page props
		if !s.Read(ctx, s.Get, path, &page) {
			return all
		}
		known := len(all)
		for _, item := range page.Children("items") {
			if id := wire.Text(item["id"]); !seen[id] {
				seen[id], all = true, append(all, item)
			}
		}
		if !page.Child("_links").Has("next") || len(all) == known {
			return all
		}
		offset += len(page.List("items"))
		path = fmt.Sprintf("%s?depth=%d&offset=%d", collection, depth, offset)
	}
}

// keep stores an entity without what is nested in it, and without secrets.
func (s surveyor) keep(collection string, k *kind, item props) {
	kept := maps.Clone(item)
	delete(kept, "entities")
	p := kept.Child("properties")
	for _, name := range bootDevices {
		if p.Has(name) {
			p[name] = object{"id": p.Child(name)["id"]}
		}
	}
	for _, f := range k.fields {
		if f.is(secret) && p[f.name] != nil { // The simulator reads these back as null.
			p[f.name] = nil
		}
	}
	s.Conceal(p, "secretKey")
	s.Keep(collection, kept)
}
