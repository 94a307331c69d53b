package testbed

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/tfkit"
)

// TestLists creates all samples. Each type's list must then hold the import id of
// each of its resources, and nothing that cannot be imported, by id or by the identity that a query gives.
func (s *Samples) TestLists(t *testing.T) {
	Run(t, s.provider, kernel.Options{Seed: 1}, func(b *Bed) {
		b.Converge(s.Whole(false))
		provider, _ := providers.Named("terraform-provider-" + s.provider) // Run has found it.
		inventory := must(provider.Inventory(b.Environment(), nil))
		for _, declared := range provider.Resources() {
			if declared.Listable {
				listed := must(inventory.List(b.T.Context(), declared.Type))
				b.checkList(declared, listed)
				b.checkQuery(declared, listed)
			}
		}
	})
}

func (b *Bed) checkList(declared tfkit.Declaration, listed []tfkit.Object) {
	var ids []string
	for _, object := range listed {
		id := declared.ImportID(object.String)
		ids = append(ids, id)
		b.OtherUser().Import(declared.Type+".listed", id).Succeeds()
	}
	for _, address := range slices.Sorted(maps.Keys(b.state)) {
		if typeOf(address) != declared.Type {
			continue
		}
		if id, _ := b.importID(address); !slices.Contains(ids, id) && !slices.Contains(ids, b.withOwnerNamed(id)) {
			b.T.Errorf("%s has the import id %q, which is not among those listed: %q", address, id, ids)
		}
	}
}

// withOwnerNamed respells an import id that starts with another resource's id, as a record's may, with its name.
func (b *Bed) withOwnerNamed(id string) string {
	owner, rest, _ := strings.Cut(id, "/")
	for _, held := range b.state {
		attributes := held.value.AsValueMap()
		name, named := attributes["name"]
		if heldID, has := attributes["id"]; has && named && show(heldID) == owner {
			return show(name) + "/" + rest
		}
	}
	return id
}

// importID returns the import id of a resource in the state, if its type has an import.
func (b *Bed) importID(address string) (id string, importable bool) {
	declared, _ := providers.Resource(typeOf(address))
	if declared.ImportID == nil {
		return "", false
	}
	return declared.ImportID(b.attributesOf(address)), true
}

// attributesOf gives those of a resource in the state as text, which is empty for one that it lacks.
func (b *Bed) attributesOf(address string) func(name string) string {
	attributes := b.state[address].value.AsValueMap()
	return func(name string) string {
		if value, found := attributes[name]; found && !value.IsNull() {
			return show(value)
		}
		return ""
	}
}
