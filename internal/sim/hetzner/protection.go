package hetzner

import (
	"cmp"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

// unprotected refuses to delete a protected object [live].
func (k kind[T]) unprotected(item T) error {
	if item.meta().Protected {
		return refuse.Protected(cmp.Or(k.guarded, spoken(k.noun)+" deletion is protected"))
	}
	return nil
}

type protectionBody struct {
	Delete *bool `json:"delete"`
}

func (k kind[T]) protect(c *call, item T, body protectionBody) (reply, error) {
	b := item.meta()
	return c.accept(task{
		command: "change_protection", on: []ref{k.ref(b.ID)}, // It takes no time [live].
		effect: &setProtection{k.noun, b.ID, valueOr(body.Delete, b.Protected)},
	})
}

type setProtection struct {
	// Kind is missing in older data, where the id is enough.
	Kind string `json:"kind,omitempty"`
	ID   int64  `json:"id"`
	On   bool   `json:"on"`
}

func (e *setProtection) apply(c *call) error {
	for _, noun := range nouns {
		if b := c.baseOf(ref{e.ID, noun}); b != nil && cmp.Or(e.Kind, noun) == noun {
			b.Protected = e.On
			return nil
		}
	}
	return errGone
}
