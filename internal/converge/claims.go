package converge

import (
	"sync"
)

// Claims records which objects the resources of this process have taken as
// theirs. The zero value is ready.
type Claims struct{ taken sync.Map }

// Take claims an object, and reports whether it was free.
func (c *Claims) Take(object string) bool {
	_, was := c.taken.LoadOrStore(object, true)
	return !was
}

// Taken reports whether an object is claimed.
func (c *Claims) Taken(object string) bool {
	_, taken := c.taken.Load(object)
	return taken
}

// Release gives up a claim, and reports whether there was one.
func (c *Claims) Release(object string) bool {
	_, was := c.taken.LoadAndDelete(object)
	return was
}

// Unmanaged is the error of a create that finds its place taken by an object that
// it cannot prove to be its own.
type Unmanaged struct {
	Description string
	ImportID    string
}

func (e *Unmanaged) Error() string { return e.Description }

// Disagreement is the error of a create that finds its link made already, but with other values.
type Disagreement struct{ Description string }

func (e *Disagreement) Error() string { return e.Description }
