package web

import (
	"maps"
	"net/http"

	"github.com/settle/settle/internal/sim/kernel"
)

// stock is the part of the conditions that says what can be ordered.
type stock struct {
	OutOfStock []string `json:"out_of_stock"`
	Offered    []string `json:"offered"`
}

func (c *control) stock() any {
	now := c.sim.Conditions()
	return stock{append([]string{}, now.OutOfStock...), append([]string{}, now.Offered...)}
}

func (c *control) setStock(r *http.Request) error {
	var body stock
	if err := decode(r, &body); err != nil {
		return err
	}
	return c.edit(func(now *kernel.Conditions) { now.OutOfStock, now.Offered = body.OutOfStock, body.Offered })
}

func (c *control) quotas() any {
	quotas := map[string]int{}
	maps.Copy(quotas, c.sim.Conditions().Quotas)
	return quotas
}

func (c *control) setQuotas(r *http.Request) error {
	var quotas map[string]int
	if err := decode(r, &quotas); err != nil {
		return err
	}
	return c.edit(func(now *kernel.Conditions) { now.Quotas = quotas })
}

func (c *control) setConditions(r *http.Request) error {
	var conditions kernel.Conditions
	if err := decode(r, &conditions); err != nil {
		return err
	}
	return c.edit(func(now *kernel.Conditions) { *now = conditions })
}

func (c *control) edit(change func(*kernel.Conditions)) error {
	c.editing.Lock()
	defer c.editing.Unlock()
	conditions := c.sim.Conditions()
	change(&conditions)
	if err := c.sim.CheckConditions(conditions); err != nil {
		return badRequest{err}
	}
	return c.sim.SetConditions(conditions)
}
