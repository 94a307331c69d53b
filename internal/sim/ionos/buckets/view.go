package buckets

import (
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// The kinds of object, as views and wants name them.
const (
	contractKind = "s3_bucket"
	userKind     = "user_object_storage_bucket"
	objectKind   = "s3_object"
)

// partKinds names the settings whose change can expose a bucket.
var partKinds = map[string]string{"policy": "s3_bucket_policy", "publicAccessBlock": "s3_bucket_public_access_block"}

func (a address) ref() kernel.Ref {
	switch {
	case a.key != "":
		return kernel.Ref{Kind: objectKind, ID: a.bucket.Name + "/" + a.key}
	case regionNamed(a.bucket.Region).userOwned:
		return kernel.Ref{Kind: userKind, ID: a.bucket.Name}
	}
	return kernel.Ref{Kind: contractKind, ID: a.bucket.Name}
}

// addresses lists each bucket, followed by its keys.
func (s *Store) addresses() (all []address) {
	for _, name := range s.Buckets.Keys() {
		all = append(all, address{bucket: s.Buckets.Get(name)})
		for _, key := range s.Buckets.Get(name).keys() {
			all = append(all, address{s.Buckets.Get(name), key})
		}
	}
	return all
}

// Objects describes the buckets and their keys. It shows nothing of an object's contents.
func (s *Store) Objects() []kernel.Object { return lists.Each(s.addresses(), address.describe) }

func (a address) describe() kernel.Object {
	b := a.bucket
	o := kernel.Object{Kind: a.ref().Kind, ID: a.ref().ID, Name: a.ref().ID, Settings: map[string]string{}}
	if a.key == "" {
		o.Labels, o.Settings["region"] = tagsIn(b.setting("tagging")), b.Region
		for _, name := range lists.Without(slices.Collect(maps.Keys(b.Settings)), "tagging") {
			o.Settings[name] = b.summary(name)
		}
		return o
	}
	// The bucket is what is paid for.
	o.Parent, o.Free, o.Status = new(address{bucket: b}.ref()), true, "deleted"
	if v := b.current(a.key); v != nil {
		o.Status, o.Labels, o.Settings["etag"] = "", maps.Clone(v.Tags), v.ETag
		for name := range v.Header {
			// What a bucket's defaults add depends on the order of requests and on their time.
			usual := name == encryptionHeader && b.Settings["encryption"] != "" ||
				(name == modeHeader || name == untilHeader) && b.setting("object-lock").has("Rule")
			if !usual && name != keyDigestHeader && (name != holdHeader || v.Header.Get(name) == "ON") {
				o.Settings[strings.ToLower(name)] = v.Header.Get(name)
			}
		}
	}
	return o
}

// summary words a setting in one line.
func (b *bucket) summary(name string) string {
	if name == "policy" {
		return b.Settings[name]
	}
	return b.setting(name).summary()
}

func (e *element) summary() string {
	if e == nil {
		return ""
	}
	var parts []string
	for _, child := range e.Children {
		switch name := child.XMLName.Local; {
		case len(child.Children) > 0:
			parts = append(parts, name+"("+child.summary()+")")
		case name == "Prefix" && e.XMLName.Local == "Rule": // Outside a Filter it has no effect. [report]
		case name == "ID" && e.XMLName.Local == "Rule": // The API may have picked it.
		default:
			parts = append(parts, name+"="+child.Text)
		}
	}
	return strings.Join(parts, " ")
}

func (s *Store) touch(b *bucket, key string) { s.touched = append(s.touched, address{b, key}) }

// TouchAll makes the next observation describe every bucket and key.
func (s *Store) TouchAll() { s.touched = s.addresses() }

// Observe describes what may have changed since the last observation.
func (s *Store) Observe() []kernel.Observation {
	touched := s.touched
	s.touched = nil
	return lists.Each(touched, func(a address) kernel.Observation {
		seen := kernel.Observation{Of: a.ref()}
		if s.Buckets.Get(a.bucket.Name) == a.bucket && (a.key == "" || a.holdsData()) {
			seen.Facts = []kernel.Facts{a.facts()}
		}
		return seen
	})
}

// holdsData reports whether any version of a key is left.
func (a address) holdsData() bool {
	return slices.ContainsFunc(a.bucket.Objects.Get(a.key), func(v *version) bool { return !v.Marker })
}

func (a address) facts() kernel.Facts {
	o, b := a.describe(), a.bucket
	facts := kernel.Facts{
		Ref: o.Ref(), Name: o.Name, Parent: o.Parent, Labels: o.Labels, Settings: o.Settings, HoldsData: true,
	}
	if a.key != "" {
		facts.Protected = slices.ContainsFunc(b.Objects.Get(a.key), func(v *version) bool {
			return v.Header.Get(holdHeader) == "ON"
		})
		return facts
	}
	facts.Guards = lists.Where(accessBlocks, b.blocks)
	if !b.blocks("RestrictPublicBuckets") { // [spec]
		facts.PublicAccess = publicActions(b.Settings["policy"])
	}
	return facts
}
