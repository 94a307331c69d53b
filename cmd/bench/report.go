package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

// report prints a table for each phase. It fails if Settle's side did.
func report(out io.Writer, sides []*side) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	var failure error
	for i, phase := range phases {
		var results []measurement
		var problems []string
		endpoints := map[string]int{}
		fmt.Fprintf(table, "\n%s", phase.command)
		for _, s := range sides {
			m := measurement{problem: "not reached"}
			if i < len(s.results) {
				m = s.results[i]
			}
			if results = append(results, m); m.problem != "" {
				problems = append(problems, fmt.Sprintf("  ! %s: %s\n", s.name, m.problem))
			}
			maps.Copy(endpoints, m.byEndpoint)
			fmt.Fprintf(table, "\t%s", s.name)
		}
		// A phase that went wrong did other work, so it has no ratio.
		comparable := len(sides) == 2 && len(problems) == 0
		if comparable {
			fmt.Fprint(table, "\tratio")
		}
		fmt.Fprintln(table)
		row := func(name string, decimals int, figure func(measurement) float64) {
			fmt.Fprintf(table, "  %s", name)
			for _, m := range results {
				fmt.Fprintf(table, "\t%.*f", decimals, figure(m))
			}
			if comparable && figure(results[1]) > 0 {
				fmt.Fprintf(table, "\t%.2f", figure(results[0])/figure(results[1]))
			} else if comparable {
				fmt.Fprint(table, "\t-")
			}
			fmt.Fprintln(table)
		}
		row("seconds", 1, func(m measurement) float64 { return m.took.Seconds() })
		row("provider's peak memory, MB", 0, func(m measurement) float64 { return float64(m.peakBytes) / 1e6 })
		row("answered 429", 0, func(m measurement) float64 { return float64(m.throttled) })
		row("requests", 0, func(m measurement) float64 { return float64(m.requests) })
		for _, endpoint := range slices.Sorted(maps.Keys(endpoints)) {
			row("  "+endpoint, 0, func(m measurement) float64 { return float64(m.byEndpoint[endpoint]) })
		}
		for _, problem := range problems {
			fmt.Fprint(table, problem)
		}
		if results[0].problem != "" {
			failure = errors.New("the workload did not go well with Settle's providers")
		}
	}
	return errors.Join(table.Flush(), failure)
}
