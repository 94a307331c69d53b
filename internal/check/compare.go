package check

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web/page"
)

// compareWithBaseline keeps the final cloud and, under faults, holds it against a clean run's.
func (l *lifecycle) compareWithBaseline(ctx context.Context) error {
	if l.run.Cloud = page.Take(l.server.Sim); l.baseline == nil {
		return nil
	}
	return l.phase("same cloud as without faults", func(found *verdict) error {
		clean := l.baseline.first()
		if clean.Status != Passed {
			found.skipped = "the run without faults did not pass"
			return ctx.Err()
		}
		got, want := traitsOf(l.run.Cloud.Projects), traitsOf(clean.Cloud.Projects)
		if found.findings = compareClouds(got, want, nil); len(found.findings) == 0 {
			found.note = fmt.Sprintf("%d objects", len(got))
			return nil
		}
		// A configuration may draw names at random, or work an address into what no
		// mask sees through, such as user data.
		if again := l.baseline.second(); again.Status == Passed {
			byChance := varying(want, traitsOf(again.Cloud.Projects))
			found.findings = compareClouds(got, want, byChance)
			found.note = fmt.Sprintf("%d objects, but for what differs between clean runs too: %s", len(got),
				strings.Join(byChance, ", "))
		}
		return ctx.Err()
	})
}

// Differences words how one cloud differs from another, but for what the cloud picks.
func Differences(got, want []kernel.Project) (differences []string) {
	for _, finding := range compareClouds(traitsOf(got), traitsOf(want), nil) {
		differences = append(differences, finding.Resource+" "+finding.Message)
	}
	return differences
}

// traits are what two runs of one configuration should agree on in an object.
type traits struct {
	kind, name string
	values     map[string]string
}

func traitsOf(projects []kernel.Project) []traits {
	objects := kernel.Objects(projects)
	picked, named := picksOf(objects), map[kernel.Ref]kernel.Object{}
	for _, object := range objects {
		named[kernel.Ref{Kind: object.Kind, ID: object.ID}] = object
	}
	all := make([]traits, len(objects))
	for i, object := range objects {
		values := map[string]string{"name": picked.mask(object.Name), "status": object.Status}
		for name, value := range object.Settings {
			values[name] = picked.maskSetting(value)
		}
		for name, value := range object.Labels {
			values["labels."+name] = picked.mask(value)
		}
		var links []string
		for _, link := range object.Links {
			links = append(links, link.Kind+" "+picked.mask(named[link].Name))
		}
		if object.Parent != nil {
			values["parent"] = picked.mask(named[*object.Parent].Name)
		}
		values["links"] = strings.Join(slices.Sorted(slices.Values(links)), ", ")
		all[i] = traits{object.Kind, nameOf(object), values}
	}
	return all
}

// differing lists the traits, as "kind.name", in which two objects of a kind differ.
func (t traits) differing(other traits, ignored []string) []string {
	names := maps.Clone(t.values)
	maps.Copy(names, other.values)
	return lists.Where(slices.Sorted(maps.Keys(names)), func(name string) bool {
		return t.values[name] != other.values[name] && !slices.Contains(ignored, t.kind+"."+name)
	})
}

type pair struct{ got, want *traits }

// match drops the objects that have an equal, and pairs each other one with the closest of its kind.
func match(got, want []traits, ignored []string) []pair {
	want = slices.Clone(want)
	got = lists.Where(got, func(g traits) bool {
		i := slices.IndexFunc(want, func(w traits) bool {
			return w.kind == g.kind &&
				(maps.Equal(w.values, g.values) || ignored != nil && len(g.differing(w, ignored)) == 0)
		})
		if i >= 0 {
			want = slices.Delete(want, i, i+1)
		}
		return i < 0
	})
	var pairs []pair
	for _, g := range got {
		closest := -1
		for i, w := range want {
			if w.kind == g.kind &&
				(closest < 0 || len(g.differing(w, ignored)) < len(g.differing(want[closest], ignored))) {
				closest = i
			}
		}
		if pairs = append(pairs, pair{got: &g}); closest >= 0 {
			pairs[len(pairs)-1].want = new(want[closest])
			want = slices.Delete(want, closest, closest+1)
		}
	}
	for _, w := range want {
		pairs = append(pairs, pair{want: &w})
	}
	return pairs
}

func varying(a, b []traits) []string {
	names := map[string]bool{}
	for _, p := range match(a, b, nil) {
		if p.got != nil && p.want != nil {
			for _, name := range p.got.differing(*p.want, nil) {
				names[p.got.kind+"."+name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func compareClouds(got, want []traits, ignored []string) []Finding {
	var found verdict
	for _, p := range match(got, want, ignored) {
		switch {
		case p.want == nil:
			found.find(p.got.name, "is in the cloud, but not in that of a run without faults")
		case p.got == nil:
			found.find(p.want.name, "is missing from the cloud: a run without faults has it")
		default:
			for _, name := range p.got.differing(*p.want, ignored) {
				found.find(p.got.name, "%s is %q, but %q in a run without faults", name, p.got.values[name],
					p.want.values[name])
			}
		}
	}
	return found.findings
}
