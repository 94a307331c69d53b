package hetzner

import (
	"cmp"
)

// unprotected refuses to delete a protected object [live].
func (k kind[T]) unprotected(item T) error {
	if item.meta().Protected {
		return protected(cmp.Or(k.guarded, spoken(k.noun)+" deletion is protected"))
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
		effect: &setProtection{b.ID, valueOr(body.Delete, b.Protected)},
	})
}

type setProtection struct {
	ID int64 `json:"id"`
	On bool  `json:"on"`
}

func (e *setProtection) apply(c *call) error {

	for _, t := range c.protectable() {
		if b := t.baseOf(e.ID); b != nil {
			b.Protected = e.On
			return nil
		}
	}
	return errGone
}

type baseTable interface{ baseOf(id int64) *base }

func (t *table[T]) baseOf(id int64) *base {
	if !t.has(id) {
		return nil
	}
	return t.get(id).meta()
}

func (w *world) protectable() []baseTable {
	return []baseTable{&w.Servers, &w.Images, &w.PrimaryIPs, &w.FloatingIPs, &w.Networks, &w.Volumes, &w.Balancers, &w.Zones, &w.StorageBoxes}
}
