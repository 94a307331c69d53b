package managed

import (
	"net/http"
	"path"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
)

// Collection is how a service treats one kind of object. The zero value is the commonest shape: POST makes it,
// PUT replaces it, it has a state, and its list is paged by offset.
type Collection struct {
	// Noun names an object in messages.
	Noun string
	// Key is the property by which a person would know it, such as its name.
	Key string
	// Unique says that the API refuses a second object with the same key.
	Unique bool
	// Named objects have their key in the URL, in place of their id.
	Named bool
	// OwnID objects are made by a PUT to an id of our choice, which is safe to repeat.
	OwnID  bool
	Update UpdateStyle
	Paging Paging
	// Batched kinds come in numbers, so that a refresh reads their list.
	Batched bool
	// Depth is the query that makes an answer hold the properties, if it takes one.
	Depth int

	// Stateless objects are ready at once.
	Stateless bool
	// OccupiesParent says that a write keeps the object's cluster busy, which takes only one at a time.
	OccupiesParent bool
	// Recovers says that FAILED may pass without help.
	Recovers bool
	// Rationed objects are ordered from a third party that limits failures.
	Rationed bool

	// Reissue is how to get a secret that only the create's answer holds, once that answer is lost.
	Reissue Reissue
}

// UpdateStyle is the verb and body of an update.
type UpdateStyle int

const (
	// Put sends the id and all properties.
	Put UpdateStyle = iota
	// PutProperties leaves the id out.
	PutProperties
	// Patch sends the changed properties.
	Patch
	// PatchWhole sends them all.
	PatchWhole
	// PatchBare sends the changed ones with no envelope.
	PatchBare
)

// Whole reports whether an update carries all properties.
func (u UpdateStyle) Whole() bool { return u != Patch && u != PatchBare }

func (u UpdateStyle) request(id string, properties cloud.Props) (method string, body cloud.Props) {
	switch u {
	case Put:
		return http.MethodPut, cloud.Props{"id": id, "properties": properties}
	case PutProperties:
		return http.MethodPut, cloud.Props{"properties": properties}
	case Patch, PatchWhole:
		return http.MethodPatch, cloud.Props{"properties": properties}
	default:
		return http.MethodPatch, properties
	}
}

// Paging is how a list is cut into pages.
type Paging int

const (
	ByOffset Paging = iota
	ByToken
	Unpaged
)

// Reissue is a way to get a new secret.
type Reissue int

const (
	NoSecret Reissue = iota
	// ByNewKey posts to the object's /key.
	ByNewKey
	// ByRenewal puts to its /renew.
	ByRenewal
	// ByRemaking deletes the object and makes another.
	ByRemaking
)

// Ref is the place of a collection or, with an id, of an object in it.
type Ref struct {
	Collection
	// In is the collection's path.
	In string
	// ID is the object's id, or its key if it is [Collection.Named].
	ID string
}

// Path is the object's.
func (r Ref) Path() string { return cloud.Join(r.In, r.ID) }

// Of returns the place of a member of the collection.
func (r Ref) Of(e cloud.Entity) Ref {
	if r.ID = e.ID; r.Named {
		r.ID = e.Properties.String(r.Key)
	}
	return r
}

// parent is the path of the object that the collection belongs to, or "".
func (r Ref) parent() string { return strings.TrimSuffix(path.Dir(r.In), "/") }

// lock is what a write takes its turn on.
func (r Ref) lock() string {
	if r.OccupiesParent {
		return r.parent()
	}
	return r.Path()
}

// Wanted is what a write asks for.
type Wanted struct {
	Properties cloud.Props
	// Shown reports whether an object has all of it that reads can show.
	Shown func(cloud.Entity) bool
	// ImportID forms the import id of an object that stands in a create's way.
	ImportID func(Ref) string
}
