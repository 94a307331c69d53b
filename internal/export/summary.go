package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// Summary says what was written to a folder, what was not, and what to do next.
func (r *Result) Summary(dir string) string {
	var out strings.Builder
	if len(r.Resources) == 0 {
		out.WriteString("There is nothing to export, so no file was written.\n")
	} else {
		fmt.Fprintf(&out, "Wrote to %s, each with an import block:\n", dir)
	}
	counts := map[string]int{}
	for _, resource := range r.Resources {
		counts[resource.Type]++
	}
	for _, typeName := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&out, "%6d %s\n", counts[typeName], typeName)
	}
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, "\n%s\n%s\n", title, strings.Join(lines, "\n"))
		}
	}
	section("Left out:", lists.Each(r.LeftOut, func(o Omission) string {
		if o.Count == 0 {
			return fmt.Sprintf("%6s %s: %s", "all", o.Type, o.Reason)
		}
		return fmt.Sprintf("%6d %s: %s", o.Count, o.Type, o.Reason)
	}))
	section("Not read, for want of access:", r.refusals())
	section("Set these variables. The import does not send their values, which count only for a new object:",
		lists.Each(lists.Where(r.Variables, func(v Variable) bool { return v.Required }), func(v Variable) string {
			return "  " + v.Name
		}))
	if len(r.Resources) > 0 {
		out.WriteString("\nNext, run init and plan there. The plan should only import.\n")
	}
	return out.String()
}

// refusals lists the types that share a reason together.
func (r *Result) refusals() (lines []string) {
	types := map[string][]string{}
	for _, typeName := range slices.Sorted(maps.Keys(r.NoAccess)) {
		types[r.NoAccess[typeName]] = append(types[r.NoAccess[typeName]], typeName)
	}
	for reason, names := range types {
		const mostNames = 4
		if len(names) > mostNames+1 {
			names = append(names[:mostNames], fmt.Sprintf("and %d more types", len(names)-mostNames))
		}
		lines = append(lines, "  "+strings.Join(names, ", ")+"\n    "+reason)
	}
	return slices.Sorted(slices.Values(lines))
}
