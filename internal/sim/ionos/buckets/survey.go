package buckets

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// capturePath is the list of a capture that holds the buckets, each as a [Store] keeps it.
const capturePath = "buckets"

// surveyor reads buckets. After its first error it sends nothing more.
type surveyor struct {
	*twin.Survey
	// contents holds what the caller has of objects, by their ETag.
	contents map[string][]byte
}

// Survey adds the buckets of all regions to a capture, with their settings and the first page of their versions.
// Only the objects that the caller holds are described in full, and no object is downloaded.
func Survey(ctx context.Context, survey *twin.Survey) {
	s, seen := surveyor{survey, map[string][]byte{}}, map[string]bool{}
	for _, objects := range s.Buckets {
		for _, content := range objects {
			s.contents[etagOf([]byte(content))] = []byte(content)
		}
	}
	for _, at := range regions {
		body, status := s.Ask(ctx, "https://"+at.host+"/")
		if status == twin.NoLogin && len(s.Buckets) > 0 {
			s.Fail(errors.New("the state has buckets: set IONOS_S3_ACCESS_KEY and IONOS_S3_SECRET_KEY to read them"))
		}
		for _, listed := range s.document("the buckets of "+at.name, body, status).all("Buckets", "Bucket") {
			name := listed.text("Name")
			if seen[name] {
				continue
			}
			seen[name] = true
			if b := s.bucket(ctx, at, name); b != nil {
				b.Created = parseTime(listed.text("CreationDate"))
				s.Keep(capturePath, b)
			}
		}
	}
}

// document is nil for what does not exist or is not asked for. What the API denies is a gap.
func (s surveyor) document(what string, body []byte, status int) *element {
	document, no := parse(body)
	switch {
	case status == twin.NoLogin, status == http.StatusNotFound && document.has("Code"):
	case status == http.StatusOK && no == nil:
		return document
	case status == http.StatusOK:
		s.Fail(fmt.Errorf("reading %s: the answer is not the API's XML: check the endpoint", what))
	default:
		s.Gap("%s could not be read (%d %s), so the twin lacks that",
			what, status, cmp.Or(document.text("Code"), http.StatusText(status)))
	}
	return nil
}

func (s surveyor) read(ctx context.Context, at region, path string) *element {
	body, status := s.Ask(ctx, "https://"+at.host+"/"+path)
	return s.document(path, body, status)
}

func (s surveyor) bucket(ctx context.Context, listedAt region, name string) *bucket {
	location := s.read(ctx, listedAt, name+"?location")
	if location == nil {
		return nil
	}
	at := regionNamed(cmp.Or(location.Text, listedAt.name))
	if at.name == "" {
		s.Gap("the twin lacks the bucket %q, since the simulator has no region %q", name, location.Text)
		return nil
	}
	b := &bucket{Name: name, Region: at.name, Settings: map[string]string{}}
	for _, setting := range slices.Sorted(maps.Keys(settings)) {
		body, status := s.Ask(ctx, "https://"+at.host+"/"+name+"?"+setting)
		if setting == "policy" && status == http.StatusOK {
			b.Settings[setting] = string(body)
		} else if document := s.document(name+"?"+setting, body, status); document != nil && document.Children != nil {
			b.Settings[setting] = document.String()
		}
	}
	s.objects(ctx, at, b)
	return b
}

func (s surveyor) objects(ctx context.Context, at region, b *bucket) {
	listing := s.read(ctx, at, b.Name+"?versions")
	s.keepVersions(b, listing, "")
	truncated := listing.text("IsTruncated") == "true"
	if truncated {
		s.Gap("of the objects in the bucket %q, the twin has the first %d and those in the state", b.Name, pageSize)
	}
	for _, key := range slices.Sorted(maps.Keys(s.Buckets[b.Name])) {
		if truncated && b.Objects.Get(key) == nil {
			s.keepVersions(b, s.read(ctx, at, b.Name+"?versions&prefix="+escape(key)), key)
		}
		if v := b.current(key); v != nil {
			s.describe(ctx, at, b.Name+"/"+strings.Join(lists.Each(strings.Split(key, "/"), escape), "/"), v)
		}
	}
	if slices.ContainsFunc(b.keys(), func(key string) bool {
		return b.current(key) != nil && b.current(key).Size > int64(len(b.current(key).Body))
	}) {
		s.Gap("objects of the bucket %q are not downloaded, so they read as empty unless the state has them", b.Name)
	}
}

// keepVersions takes the versions of one key from a listing, or of all keys if that is "".
func (s surveyor) keepVersions(b *bucket, listing *element, only string) {
	for _, entry := range slices.Concat(listing.all("Version"), listing.all("DeleteMarker")) {
		key := entry.text("Key")
		if only != "" && key != only {
			continue
		}
		v := &version{
			ID: cmp.Or(entry.text("VersionId"), nullVersion), Marker: entry.XMLName.Local == "DeleteMarker",
			Modified: parseTime(entry.text("LastModified")), ETag: strings.Trim(entry.text("ETag"), `"`),
			Header: http.Header{},
		}
		v.Size, _ = strconv.ParseInt(entry.text("Size"), 10, 64) // A marker has none.
		if entry.text("IsLatest") == "true" {
			v.Body = s.contents[v.ETag]
			b.Objects.Set(key, slices.Insert(b.Objects.Get(key), 0, v))
		} else {
			b.Objects.Set(key, append(b.Objects.Get(key), v))
		}
	}
}

// describe adds an object's headers and tags.
func (s surveyor) describe(ctx context.Context, at region, path string, v *version) {
	var header http.Header
	if body, status := s.Ask(ctx, "https://"+at.host+"/"+path); status != http.StatusOK {
		s.Gap("the headers of %s could not be read (%d %s), so the twin lacks them",
			path, status, http.StatusText(status))
	} else if json.Unmarshal(body, &header) == nil {
		v.Header = kept(header, func(name string) bool { return isMetadata(name) || isProperty(name) })
	}
	v.Tags = tagsIn(s.read(ctx, at, path+"?tagging"))
}

// Load takes over the buckets of a capture.
func (s *Store) Load(capture *kernel.Capture) (notModelled []string) {
	for _, raw := range capture.Lists[capturePath] {
		b := bucket{Settings: map[string]string{}}
		if json.Unmarshal(raw, &b) != nil || regionNamed(b.Region).name == "" {
			notModelled = append(notModelled, "a bucket of the capture is damaged, so the twin lacks it")
			continue
		}
		*s.add(b.Name, b.Region, b.Created) = b
	}
	return notModelled
}
