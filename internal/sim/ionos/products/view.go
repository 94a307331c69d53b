package products

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// isObject tells what a client made from what came with it.
func (it *item) isObject() bool { return it.Supplied || !it.BuiltIn && it.kind().methods != "" }

// ref goes by name where paths do, since such an item may have no id that a client knows.
func (it *item) ref() kernel.Ref {
	if it.kind().byName {
		return kernel.Ref{Kind: it.Kind, ID: it.parentRef().ID + "/" + it.name()}
	}
	return kernel.Ref{Kind: it.Kind, ID: it.ID}
}

func (it *item) parentRef() *kernel.Ref {
	if kind := it.kind().parent; kind != "" {
		return &kernel.Ref{Kind: kind, ID: strings.TrimPrefix(it.Parent, "/"+kind+"/")}
	}
	return nil
}

func (it *item) addresses() (all []string) {
	for _, to := range it.connections() {
		all = append(all, to.addresses...)
	}
	if own := it.kind().addresses; own != nil {
		all = append(all, lists.Without(own(it), "")...)
	}
	return all
}

// settings are the properties that a client can write.
func (it *item) settings() props {
	p := it.Props.With(nil)
	maps.DeleteFunc(p, func(name string, _ any) bool {
		return !p.Has(name) || slices.ContainsFunc(it.kind().fields, func(f field) bool {
			return f.name == name && f.is(readOnly)
		})
	})
	return p
}

// Objects describes the items. Names stands in for the ids and addresses that the Cloud API picked.
func (s Scope) Objects(names map[string]string) (objects []kernel.Object) {
	names = maps.Clone(names)
	for _, it := range s.everything() {
		names[it.ID] = it.Kind + ":" + it.name()
		if own := it.kind().addresses; own != nil {
			for _, address := range lists.Without(own(it), "") {
				names[address] = cmp.Or(names[address], names[it.ID])
			}
		}
	}
	for _, it := range lists.Where(s.everything(), (*item).isObject) {
		o := kernel.Object{
			Kind: it.Kind, ID: it.ref().ID, Name: it.name(), Parent: it.parentRef(), Addresses: it.addresses(),
			Status: strings.ToLower(it.kind().api.states[s.phaseOf(it)]), Free: it.kind().free,
			Settings: map[string]string{}, Tenant: it.Parent != "",
		}
		for name, value := range it.settings() {
			if !slices.Contains(it.Picked, name) {
				o.Settings[name] = wire.Text(s.neutral(it.Props.Str("datacenter.id"), name, value, names))
			}
		}
		for _, to := range it.connections() {
			o.Links = append(o.Links, kernel.Ref{Kind: "lan", ID: to.datacenter + "/" + to.lan})
		}
		for _, replica := range s.replicasOf(it) {
			o.Links = append(o.Links, kernel.Ref{Kind: "server", ID: replica.Props.Str("datacenterServer.id")})
		}
		objects = append(objects, o)
	}
	return objects
}

// neutral rewrites a value so that it holds nothing that the cloud picked.
func (s Scope) neutral(datacenter, name string, value any, names map[string]string) any {
	switch value := value.(type) {
	case []any:
		return lists.Each(value, func(nested any) any { return s.neutral(datacenter, name, nested, names) })
	case object:
		shown := object{}
		for key, nested := range value {
			shown[key] = s.neutral(cmp.Or(props(value).Str("datacenterId"), datacenter), key, nested, names)
		}
		return shown
	}
	if name == "lan" || name == "lanId" {
		return "lan:" + s.Cloud.LAN(datacenter, wire.Text(value)).Str("name")
	}
	if text, isText := value.(string); isText {
		return cmp.Or(names[text], text)
	}
	return value
}
