// Package orphans finds the live objects that a killed apply made and never recorded.
// The providers do the matching, inside a plan; this package decides what is certain.
package orphans

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Match is a planned create with the live objects that it may already have made.
type Match struct {
	Address    string
	Candidates []tfkit.Candidate
	// Doubt says why none of them was chosen.
	Doubt string
}

// Findings are the matches, in the order of their addresses. A certain one has one candidate.
type Findings struct{ Certain, Doubtful []Match }

// Find plans in the session's directory. It takes no lock, since a killed apply may
// still hold it, and writes only into scratch.
func Find(ctx context.Context, session *engine.Session, scratch string, variables []string) (Findings, error) {
	heldFile := filepath.Join(scratch, "held.json")
	if err := writeHeld(ctx, session, heldFile, variables); err != nil {
		return Findings{}, err
	}
	search := *session
	search.Env = append(slices.Clone(session.Env), tfkit.OrphansVariable+"="+heldFile)
	plan, err := search.Stream(ctx, "plan", append([]string{"-lock=false"}, variables...)...)
	if err != nil {
		return Findings{}, err
	}
	if len(plan.Errors) > 0 {
		return Findings{}, fmt.Errorf("the search needs a plan, and that failed:\n%w", plan.Errors)
	}
	return judge(plan)
}

func writeHeld(ctx context.Context, session *engine.Session, file string, variables []string) error {
	content, err := session.Output(ctx,
		append([]string{"state", "pull"}, session.Engine.EarlyVariables(variables)...)...)
	if failure, failed := errors.AsType[*engine.Failure](err); failed {
		return fmt.Errorf("cannot read the state (has `settle run -- %s init` been run here?):\n%s",
			filepath.Base(session.Engine.Path), failure.Output)
	} else if err != nil {
		return err
	}
	state, err := engine.ParseState(content)
	if err != nil {
		return err
	}
	held := lists.Each(state.Served(), func(i engine.Instance) tfkit.Held {
		return tfkit.Held{Type: i.Type, Values: i.Values}
	})
	content, _ = json.Marshal(held) // It came from JSON.
	return os.WriteFile(file, content, 0o600)
}

// object is a live object. Ids are unique only within a type.
type object struct{ kind, importID string }

func judge(plan *engine.Result) (Findings, error) {
	creates, imported := map[string]string{}, map[object]bool{}
	for _, change := range plan.Changes {
		imported[object{change.Resource.Type, change.Importing.ID}] = true
		if change.Action == "create" {
			creates[change.Resource.Address] = change.Resource.Type
		}
	}
	candidates, claimants := map[string][]tfkit.Candidate{}, map[object][]string{}
	for _, warning := range plan.Warnings {
		kind, address := creates[warning.Address], warning.Address
		if warning.Summary != tfkit.OrphansSummary || kind == "" || candidates[address] != nil {
			continue
		}
		var all []tfkit.Candidate
		if err := json.Unmarshal([]byte(warning.Detail), &all); err != nil {
			return Findings{}, fmt.Errorf("reading the provider's answer for %s: %w", address, err)
		}
		for _, candidate := range all {
			if live := (object{kind, candidate.ImportID}); !imported[live] {
				candidates[address] = append(candidates[address], candidate)
				if candidate.Fits {
					claimants[live] = append(claimants[live], address)
				}
			}
		}
	}
	var found Findings
	for _, address := range slices.Sorted(maps.Keys(candidates)) {
		match := Match{Address: address, Candidates: candidates[address]}
		fitting := lists.Where(match.Candidates, func(c tfkit.Candidate) bool { return c.Fits })
		if len(fitting) == 0 {
			match.Doubt = "no live object fits: importing one of these would replace it"
		} else if len(fitting) > 1 {
			match.Doubt = fmt.Sprintf("%d live objects fit", len(fitting))
		} else if rivals := claimants[object{creates[address], fitting[0].ImportID}]; len(rivals) > 1 {
			match.Doubt = "the same object fits each of " + strings.Join(slices.Sorted(slices.Values(rivals)), ", ")
		}
		if match.Doubt != "" {
			found.Doubtful = append(found.Doubtful, match)
		} else {
			found.Certain = append(found.Certain, Match{Address: address, Candidates: fitting})
		}
	}
	return found, nil
}
