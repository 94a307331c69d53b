package buckets

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/sim/kernel"
)

const pageSize = 1000 // [spec]

// page is a listing in the making.
type page struct {
	call
	result *element
	room   int
	// last is the latest key or common prefix on it.
	last      string
	count     int
	truncated bool
}

func (c call) newPage(root string) *page {
	room, err := strconv.Atoi(c.Query.Get("max-keys"))
	if err != nil || room < 0 || room > pageSize {
		room = pageSize
	}
	p := &page{call: c, room: room}
	p.result = branch(root,
		leaf("Name", c.bucket.Name), leaf("Prefix", p.spell(c.Query.Get("prefix"))), leaf("MaxKeys", room))
	if encoding := c.Query.Get("encoding-type"); encoding != "" {
		p.result.add(leaf("EncodingType", encoding))
	}
	return p
}

// spell encodes slashes too. [tests]
func (p *page) spell(key string) string {
	if p.Query.Get("encoding-type") == "url" {
		return escape(key)
	}
	return key
}

// put adds an entry, if there is room.
func (p *page) put(name string, entry *element) bool {
	if p.count == p.room {
		p.truncated = p.room > 0
		return false
	}
	p.result.add(entry)
	p.last, p.count = name, p.count+1
	return true
}

// fill goes through the keys from one on. It lists those that the delimiter groups itself, and hands on the others.
func (p *page) fill(from string, list func(key string)) {
	prefix, delimiter := p.Query.Get("prefix"), p.Query.Get("delimiter")
	for _, key := range p.bucket.keys() {
		rest, wanted := strings.CutPrefix(key, prefix)
		if !wanted || key < from || p.truncated {
			continue
		}
		folder, _, grouped := strings.Cut(rest, delimiter)
		if delimiter == "" || !grouped {
			list(key)
			continue
		}
		shows := p.bucket.current(key) != nil || p.Query.Has("versions")
		if common := prefix + folder + delimiter; shows && common != p.last && common != from {
			p.put(common, branch("CommonPrefixes", leaf("Prefix", p.spell(common))))
		}
	}
	p.result.add(leaf("IsTruncated", p.truncated))
}

func (p *page) entry(name, key string, v *version) *element {
	entry := branch(name, leaf("Key", p.spell(key)), leaf("LastModified", v.Modified))
	if !v.Marker {
		entry.add(leaf("ETag", strconv.Quote(v.ETag)), leaf("Size", v.Size), leaf("StorageClass", "STANDARD"))
	}
	if p.Query.Get("fetch-owner") == "true" {
		entry.add(owner())
	}
	return entry
}

func (c call) listObjects() (none kernel.Response, no *refusal) {
	resumed, err := hex.DecodeString(c.Query.Get("continuation-token"))
	if err != nil {
		return none, invalid("InvalidArgument", "The continuation token is not valid")
	}
	p, after := c.newPage("ListBucketResult"), max(string(resumed), c.Query.Get("start-after"))
	p.fill(after, func(key string) {
		if v := c.bucket.current(key); v != nil && key != after {
			p.put(key, p.entry("Contents", key, v))
		}
	})
	if p.result.add(leaf("KeyCount", p.count)); p.truncated {
		p.result.add(leaf("NextContinuationToken", hex.EncodeToString([]byte(p.last))))
	}
	return answerXML(p.result.String()), nil
}

func (c call) listVersions() (kernel.Response, *refusal) {
	p, lastID := c.newPage("ListVersionsResult"), ""
	afterKey, afterID := c.Query.Get("key-marker"), c.Query.Get("version-id-marker")
	p.fill(afterKey, func(key string) {
		versions := c.bucket.Objects.Get(key)
		resumed := slices.IndexFunc(versions, func(v *version) bool { return key == afterKey && v.ID == afterID })
		for i, v := range versions {
			if i <= resumed || key == afterKey && afterID == "" {
				continue
			}
			entry := p.entry(map[bool]string{true: "DeleteMarker", false: "Version"}[v.Marker], key, v)
			if p.put(key, entry.add(leaf("VersionId", v.ID), leaf("IsLatest", i == 0))) {
				lastID = v.ID
			}
		}
	})
	if p.truncated {
		p.result.add(leaf("NextKeyMarker", p.spell(p.last)), leaf("NextVersionIdMarker", lastID))
	}
	return answerXML(p.result.String()), nil
}
