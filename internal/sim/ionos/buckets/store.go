// Package buckets simulates IONOS Object Storage: the S3 API, path-style, at one host for each region.
// Its rules name their sources as those of package ionos do.
package buckets

import (
	"net/http"
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/records"
)

// regionsApart hides a bucket from the hosts of other regions altogether.
const regionsApart = "ionos-regions-apart"

// Switches are the strict behaviours of object storage.
var Switches = []string{regionsApart}

// region is where buckets are. They belong to the contract or, in the older regions, to a user.
type region struct {
	name, host string
	userOwned  bool
}

var regions = []region{ // [sdk]
	{"eu-central-3", "s3.eu-central-3.ionoscloud.com", false},
	{"eu-central-4", "s3.eu-central-4.ionoscloud.com", false},
	{"us-central-1", "s3.us-central-1.ionoscloud.com", false},
	{"de", "s3.eu-central-1.ionoscloud.com", true},
	{"eu-central-2", "s3.eu-central-2.ionoscloud.com", true},
	{"eu-south-2", "s3.eu-south-2.ionoscloud.com", true},
}

// regionNamed is the zero value for an unknown name.
func regionNamed(name string) region {
	return lists.First(regions, func(r region) bool { return r.name == name })
}

func (r region) prefix() string { return "/" + r.host }

// Prefixes are the URL paths of the regions.
func Prefixes() []string { return lists.Each(regions, region.prefix) }

// Store is one contract's buckets. The zero value is empty.
type Store struct {
	Buckets records.Map[string, *bucket] `json:"buckets"`
	// Ghosts are deleted buckets that still show, until their Lags.
	Ghosts map[string]*bucket `json:"ghosts,omitempty"`

	// touched holds what may have changed since the last observation.
	touched []address
}

// address names a bucket, or an object if it has a key.
type address struct {
	bucket *bucket
	key    string
}

type bucket struct {
	Name    string    `json:"name"`
	Region  string    `json:"region"`
	Created time.Time `json:"created"`
	// Lags is when its creation or deletion shows.
	Lags time.Time `json:"lags,omitzero"`
	// Settings holds each document by the parameter that addresses it, such as "cors".
	Settings map[string]string `json:"settings"`
	// Stale holds what readers still see of a setting.
	Stale map[string]stale `json:"stale,omitempty"`
	// Objects holds the versions of each key, the newest first.
	Objects records.Map[string, []*version] `json:"objects"`
}

type stale struct {
	Document string    `json:"document"`
	Until    time.Time `json:"until"`
}

// nullVersion is the id of what is stored while versioning is not enabled. [spec]
const nullVersion = "null"

// version is one state of an object, or the marker of its deletion.
type version struct {
	ID       string    `json:"id"`
	Marker   bool      `json:"marker,omitempty"`
	Modified time.Time `json:"modified"`
	// Body is shorter than Size in a twin that lacks the contents.
	Body []byte `json:"body,omitempty"`
	Size int64  `json:"size"`
	ETag string `json:"etag,omitempty"`
	// Header is what a read repeats: content headers, metadata, encryption and locks.
	Header http.Header       `json:"header"`
	Tags   map[string]string `json:"tags,omitempty"`
}

func (s *Store) add(name, region string, created time.Time) *bucket {
	s.Buckets.Set(name, &bucket{Name: name, Region: region, Created: created, Settings: map[string]string{}})
	delete(s.Ghosts, name)
	return s.Buckets.Get(name)
}

// shown returns the bucket that a client can see under a name, or nil.
func (s *Store) shown(env *kernel.Env, name string) *bucket {
	if b := s.Buckets.Get(name); b != nil && !env.Now.Before(b.Lags) {
		return b
	}
	if ghost := s.Ghosts[name]; ghost != nil && env.Now.Before(ghost.Lags) {
		return ghost
	}
	return nil
}

// lagEnd is when the write being served will show. IONOS's provider polls for that. [tests]
func lagEnd(env *kernel.Env) time.Time {
	if env.Strikes(kernel.Lag) {
		return env.Now.Add(env.Draw(3*time.Second, 15*time.Second))
	}
	return time.Time{}
}

func (b *bucket) keys() []string { return b.Objects.Keys() }

// current is nil for a key that is absent or deleted.
func (b *bucket) current(key string) *version {
	if versions := b.Objects.Get(key); len(versions) > 0 && !versions[0].Marker {
		return versions[0]
	}
	return nil
}

func (b *bucket) version(key, id string) *version {
	return lists.First(b.Objects.Get(key), func(v *version) bool { return v.ID == id })
}

func (b *bucket) drop(key, id string) {
	b.Objects.Set(key, slices.DeleteFunc(b.Objects.Get(key), func(v *version) bool { return v.ID == id }))
	if len(b.Objects.Get(key)) == 0 {
		b.Objects.Delete(key)
	}
}

// versioning is "Enabled", "Suspended", or "" if it was never set.
func (b *bucket) versioning() string { return b.setting("versioning").text("Status") }

func (b *bucket) locksObjects() bool { return b.Settings["object-lock"] != "" }

func (b *bucket) setting(name string) *element {
	document, _ := parse([]byte(b.Settings[name])) // One that is absent has no elements.
	return document
}
