package sandbox

import (
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/settle/settle/internal/engine"
)

// A plan made here names no endpoint, so a plain engine would apply it to the real cloud.
// The user therefore gets it wrapped, in a form that no engine reads.
const (
	wrapperNotice = "This plan was made on Settle's simulator. Show or apply it through `settle run --sim`.\n"
	wrapperType   = "SIMULATED PLAN"
	// The wrapper's headers: whose state the plan writes to, and what it was allowed to hold.
	homeHeader    = "Home"
	effectsHeader = "Side-Effects"
)

// namesPlan reports whether an argument of a command may be a saved plan.
func namesPlan(command string, option engine.Option) bool {
	return slices.Contains([]string{"apply", "show", "graph"}, command) && (option.Name == "" || option.Name == "plan")
}

// readWrapped returns nil for a file that is no wrapped plan. The engine reports one that it cannot read.
func readWrapped(dir, name string) *pem.Block {
	path, _ := fromDir(dir, name)
	content, _ := os.ReadFile(path)
	if block, _ := pem.Decode(content); block != nil && block.Type == wrapperType {
		return block
	}
	return nil
}

// RefuseSimulatedPlan explains a plan from a sandbox in a command that runs outside one.
func RefuseSimulatedPlan(args engine.Args) error {
	for _, option := range args.Options() {
		if namesPlan(args.Command, option) && readWrapped(args.Dir, option.Value) != nil {
			return fmt.Errorf(
				"%s is a plan made on the simulator: add --sim, or plan again without it for the real clouds",
				option.Value,
			)
		}
	}
	return nil
}

// unwrapPlan returns the file to give the engine. It applies no plan from elsewhere, which
// carries its own backend and tokens.
func (c *Command) unwrapPlan(args engine.Args, name string) (string, error) {
	plan := readWrapped(args.Dir, name)
	switch applies := args.Command == "apply"; {
	case applies && (plan == nil || plan.Headers[homeHeader] != c.homeMark()):
		return "", fmt.Errorf(
			"%s is not a plan that `settle run --sim` saved here, so it could touch something real: "+
				"plan again with --sim",
			name,
		)
	case applies && plan.Headers[effectsHeader] == "true" && !c.options.AllowSideEffects:
		return "", fmt.Errorf("%s was planned with --allow-side-effects: give that flag to apply it", name)
	case plan == nil:
		return name, nil
	}
	path := filepath.Join(c.options.Scratch, "plan")
	return path, os.WriteFile(path, plan.Bytes, 0o600)
}

// homeMark is the same from wherever the directory is reached.
func (c *Command) homeMark() string {
	home, _ := realPath(c.options.Home) // Before the first command there is none, and no plan of its.
	return strconv.QuoteToASCII(home)
}

// Finish wraps the plan that the command saved, if it did.
func (c *Command) Finish() error {
	plan, err := os.ReadFile(c.saves)
	if err != nil || len(plan) == 0 || bytes.Equal(plan, c.earlier) {
		return nil
	}
	headers := map[string]string{
		homeHeader:    c.homeMark(),
		effectsHeader: strconv.FormatBool(c.options.AllowSideEffects),
	}
	wrapped := append(
		[]byte(wrapperNotice),
		pem.EncodeToMemory(&pem.Block{Type: wrapperType, Headers: headers, Bytes: plan})...)
	if err := os.WriteFile(c.saves, wrapped, 0o600); err != nil {
		return errors.Join(fmt.Errorf("saving the plan: %w", err), os.Remove(c.saves))
	}
	return nil
}
