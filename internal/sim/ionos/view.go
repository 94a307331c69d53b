package ionos

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// View implements [kernel.World].
func (w *world) View(env *kernel.Env) kernel.View {
	s := scope{w, env}
	view := kernel.View{
		Objects: []kernel.Object{}, Jobs: []kernel.Job{},
		Buckets: []kernel.Level{w.Reads.Level(env, s.readLimit()), w.Writes.Level(env, writeLimit)},
	}
	names := s.namesOfPicks()
	var walk func(owner *entity)
	walk = func(owner *entity) {
		for _, r := range owner.kind().relations {
			for _, path := range w.Members.Of(owner.Path + "/" + r.segment) {
				if e := w.Entities.Get(path); r.home == nil && e.isObject() {
					view.Objects = append(view.Objects, s.describe(e, names))
					walk(e)
				}
			}
		}
	}
	walk(root)
	view.Objects = append(view.Objects, s.products().Objects(names)...)
	view.Objects = append(view.Objects, w.Storage.Objects()...)
	for i, id := range w.Log.All() {
		if r := w.Requests.Get(id); r.Finished.IsZero() || i >= w.Log.Len()-kernel.RecentJobs {
			view.Jobs = append(view.Jobs, r.job())
		}
	}
	return view
}

// ref qualifies the ids that are unique only within their parent.
func (t target) ref() kernel.Ref {
	if parts := strings.Split(t.Path, "/"); t.Kind == "lan" || t.Kind == "share" {
		return kernel.Ref{Kind: t.Kind, ID: parts[len(parts)-3] + "/" + t.ID}
	}
	return kernel.Ref{Kind: t.Kind, ID: t.ID}
}

func (e *entity) ref() kernel.Ref { return target{e.Kind, e.ID, e.Path}.ref() }

// title stands for an entity's id in settings.
func (e *entity) title() string {
	if e.Kind == "user" {
		return e.Props.Str("email")
	}
	return e.name()
}

// freeKinds cost nothing. The API tells no price for the others. [assumed]
var freeKinds = []string{
	"datacenter", "lan", "nic", "firewall_rule", "security_group", "user", "group", "share", "s3_key", "k8s_cluster",
	"target_group", "nat_gateway_rule", "network_load_balancer_rule",
}

func (s scope) labelsOf(e *entity) (found map[string]string) {
	for _, label := range s.below(e, labels.segment) {
		if found == nil {
			found = map[string]string{}
		}
		found[label.ID] = label.Props.Str("value")
	}
	return found
}

func (s scope) describe(e *entity, names map[string]string) kernel.Object {
	o := kernel.Object{
		Kind: e.Kind, ID: e.ref().ID, Name: e.title(),
		Status: strings.ToLower(s.stateOf(e)), Settings: map[string]string{},
	}
	o.Labels, o.Free = s.labelsOf(e), slices.Contains(freeKinds, e.Kind)
	if parent := s.Entities.Get(e.Parent); parent != nil {
		o.Parent = new(parent.ref())
	}
	for _, f := range e.kind().fields {
		if (!f.is(readOnly) || f.name == "vmState") && e.Props.Has(f.name) && !slices.Contains(e.Picked, f.name) {
			o.Settings[f.name] = wire.Text(s.neutral(e, f, e.Props[f.name], names))
		}
	}
	if e.Kind == "share" {
		o.Name = names[e.ID]
	}
	for _, name := range []string{"ips", "ipv6Ips", "publicIps"} {
		o.Addresses = append(o.Addresses, e.Props.Strs(name)...)
	}
	for _, lan := range s.lansOf(e) {
		o.Links = append(o.Links, lan.ref())
	}
	for _, r := range e.kind().relations {
		members := s.below(e, r.segment)
		if r.home != nil && len(members) > 0 {
			titles := slices.Sorted(slices.Values(lists.Each(members, (*entity).title)))
			owned := lists.Where(members, func(m *entity) bool { return m.Kind != "image" })
			o.Settings[r.segment] = strings.Join(titles, ", ")
			o.Links = append(o.Links, lists.Each(owned, (*entity).ref)...)
		}
	}
	return o
}

// namesOfPicks maps ids and addresses, which differ from run to run, to names. Private
// addresses repeat, so each is also listed after its data center's path.
func (s scope) namesOfPicks() map[string]string {
	names := map[string]string{}
	for _, e := range s.Entities.All {
		if e.Kind != "lan" && e.Kind != "share" && e.isObject() {
			names[e.ID] = e.Kind + ":" + e.title()
		}
		for i, ip := range e.Props.Strs("ips") {
			if e.Kind == "ipblock" || slices.Contains(e.Picked, "ips") {
				name := fmt.Sprintf("%s:%s[%d]", e.Kind, e.name(), i)
				for _, key := range []string{ip, e.datacenterPath() + ip} {
					names[key] = min(cmp.Or(names[key], name), name) // The order of a map must not decide.
				}
			}
		}
	}
	return names
}

// neutral rewrites a value so that it holds nothing that the cloud picked.
func (s scope) neutral(e *entity, f field, value any, names map[string]string) any {
	switch value := value.(type) {
	case []any:
		items := lists.Each(value, func(item any) any { return s.neutral(e, *f.element, item, names) })
		if f.is(unordered) {
			slices.SortFunc(items, func(a, b any) int { return strings.Compare(wire.Text(a), wire.Text(b)) })
		}
		return items
	case object:
		if f.fields == nil {
			return value
		}
		shown := object{}
		for _, nested := range f.fields {
			if props(value).Has(nested.name) {
				shown[nested.name] = s.neutral(e, nested, value[nested.name], names)
			}
		}
		return shown
	case string:
		return cmp.Or(names[e.datacenterPath()+value], names[value], withinDatacenterRange(value))
	}
	if f.is(lanNumber) {
		if lan := s.lan(e, value); lan != nil {
			return "lan:" + lan.name()
		}
	}
	return value
}
