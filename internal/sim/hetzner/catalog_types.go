package hetzner

import (
	"slices"

	"github.com/settle/settle/internal/lists"
)

type serverType struct {
	base
	Description  string       `json:"description"`
	Category     string       `json:"category"`
	Cores        int          `json:"cores"`
	Memory       float64      `json:"memory"`
	Disk         int          `json:"disk"`
	CPUType      string       `json:"cpu_type"`
	Architecture string       `json:"architecture"`
	Deprecation  *deprecation `json:"deprecation"`
	Recommended  []string     `json:"recommended"`
	Offers       offers       `json:"offers"`
}

// findServerType finds a retired type by its id alone [live].
func (c *call) findServerType(key idOrName) *serverType {
	t := c.catalog().ServerTypes.lookup(key)
	if t == nil || key.id() == 0 && c.retired(t.meta(), t.Deprecation) {
		return nil
	}
	return t
}

func (t *serverType) orderable(c *call, location string) bool {
	terms := t.Offers.in(location)
	return terms != nil && !c.retired(t.meta(), t.Deprecation) && !c.retired(t.meta(), terms.Deprecation)
}

func (t *serverType) inStock(c *call, location string) bool {
	out := c.env.Conditions.OutOfStock
	return !valueOr(t.Offers.in(location), offer{}).SoldOut &&
		!slices.Contains(out, t.Name) && !slices.Contains(out, t.Name+"@"+location)
}

func (t *serverType) render(c *call) obj {
	type availability struct {
		ID          int64        `json:"id"`
		Name        string       `json:"name"`
		Available   bool         `json:"available"`
		Recommended bool         `json:"recommended"`
		Deprecation *deprecation `json:"deprecation"`
	}
	whole := c.announced(t.Name, t.Deprecation)
	locations := []availability{}
	for _, l := range c.catalog().Locations.rows {
		if terms := t.Offers.in(l.Name); terms != nil {
			here := whole
			if here == nil {
				here = c.announced(t.Name, terms.Deprecation)
			}
			available := t.orderable(c, l.Name) && t.inStock(c, l.Name)
			locations = append(locations, availability{
				l.ID, l.Name, available, slices.Contains(t.Recommended, l.Name), here,
			})
		}
	}
	return c.withDeprecated(whole != nil, obj{
		"id": t.ID, "name": t.Name, "description": t.Description, "category": t.Category, "cores": t.Cores,
		"memory": t.Memory, "disk": t.Disk, "storage_type": "local", "cpu_type": t.CPUType,
		"architecture": t.Architecture, "deprecation": whole, "locations": locations, "prices": t.Offers.prices(c),
	})
}

// withDeprecated adds the field that "deprecation" replaced.
func (c *call) withDeprecated(value any, fields obj) obj {
	if !c.env.Since(eraNoDeprecatedField) {
		fields["deprecated"] = value
	}
	return fields
}

type balancerType struct {
	base
	Description     string `json:"description"`
	MaxConnections  int    `json:"max_connections"`
	MaxServices     int    `json:"max_services"`
	MaxTargets      int    `json:"max_targets"`
	MaxCertificates int    `json:"max_assigned_certificates"`
	Offers          offers `json:"offers"`
}

func (t *balancerType) render(c *call) obj {
	return c.withDeprecated(nil, obj{
		"id": t.ID, "name": t.Name, "description": t.Description, "max_connections": t.MaxConnections,
		"max_services": t.MaxServices, "max_targets": t.MaxTargets, "max_assigned_certificates": t.MaxCertificates,
		"deprecation": nil, "prices": t.Offers.prices(c),
	})
}

type storageBoxType struct {
	base
	Description        string `json:"description"`
	Size               int64  `json:"size"`
	Snapshots          int    `json:"snapshot_limit"`
	AutomaticSnapshots int    `json:"automatic_snapshot_limit"`
	Subaccounts        int    `json:"subaccounts_limit"`
	Offers             offers `json:"offers"`
}

func (t *storageBoxType) render(c *call) obj {
	return obj{
		"id": t.ID, "name": t.Name, "description": t.Description, "size": t.Size, "snapshot_limit": t.Snapshots,
		"automatic_snapshot_limit": t.AutomaticSnapshots, "subaccounts_limit": t.Subaccounts, "deprecation": nil,
		"prices": lists.Each(t.Offers.prices(c), func(p price) price { p.SetupFee = euros(0); return p }),
	}
}
