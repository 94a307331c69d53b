package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/tfkit"
)

const importsFile = "settle-imports.tf"

// importAll forgets every cloud resource and imports it again. The state keeps only
// what cannot be imported, and is put back afterwards.
func (l *lifecycle) importAll(ctx context.Context) error {
	stateFile := sandbox.StateFile(l.home)
	original, err := os.ReadFile(stateFile)
	if err != nil {
		return err
	}
	state, err := engine.ParseState(original)
	if err != nil {
		return err
	}
	ids, reasons := l.importable(state)
	for _, what := range slices.Sorted(maps.Keys(reasons)) {
		if err := l.skip("import "+what, reasons[what]); err != nil {
			return err
		}
	}
	if len(ids) == 0 {
		return nil
	}
	rest, err := state.Without(slices.Collect(maps.Keys(ids)))
	if err == nil {
		err = os.WriteFile(stateFile, rest, 0o600)
	}
	if err == nil {
		err = l.phase("import", func(found *verdict) error { return l.importAndApply(ctx, ids, found) })
	}
	if err == nil {
		err = l.phase("empty plan after import", func(found *verdict) error { return l.emptyPlan(ctx, found) })
	}
	if err != nil {
		return err
	}
	return errors.Join(l.sandbox.Write(importsFile, ""), os.WriteFile(stateFile, original, 0o600))
}

// importable returns import ids by address, and the reasons to leave out a type or an address.
func (l *lifecycle) importable(state *engine.State) (ids, reasons map[string]string) {
	var targets []string
	for _, block := range l.sandbox.Root.Blocks("import") {
		if to := config.Attribute(block.Body, "to"); to != nil && len(config.References(to.Expr)) > 0 {
			targets = append(targets, config.Path(config.References(to.Expr)[0]))
		}
	}
	ids, reasons = map[string]string{}, map[string]string{}
	for _, instance := range state.Served() {
		address, _ := hclsyntax.ParseTraversalAbs([]byte(instance.Address), "", hcl.InitialPos)
		switch id, importable := ImportID(instance.Type, instance.Text); {
		case !importable:
			reasons[instance.Type] = "it has no import"
		case slices.Contains(targets, config.Path(address)):
			reasons[instance.Address] = "it has an import block in the configuration"
		default:
			ids[instance.Address] = id
		}
	}
	return ids, reasons
}

func (l *lifecycle) importAndApply(ctx context.Context, ids map[string]string, found *verdict) error {
	firstRequest := l.server.Sim.Requests()
	if err := l.declareImports(ctx, ids, found); err != nil || len(found.findings) > 0 {
		return err
	}
	result, err := l.stream(ctx, "plan", "-out="+l.planFile())
	if err != nil || found.failedWith(result.Errors) {
		return err
	}
	plan, err := l.savedPlan(ctx)
	if err != nil {
		return err
	}
	for _, resource := range plan.ResourceChanges {
		if actions := resource.Change.Actions; engine.Serves(resource.Type) &&
			(actions.Create() || actions.Delete() || actions.Replace()) {
			found.find(resource.Address, "after the import, the plan would %s", describe(resource.Change))
		}
	}
	if len(found.findings) > 0 {
		return nil
	}
	result, err = l.sandbox.Session.Stream(ctx, "apply", l.planFile())
	if err != nil || found.failedWith(result.Errors) {
		return err
	}
	resent := map[string]bool{}
	for _, request := range lists.Where(l.server.Sim.Trace(firstRequest), kernel.Entry.IsWrite) {
		owner := ownerOf(request.Path, ids)
		isUpdate := request.Method == http.MethodPut || request.Method == http.MethodPatch
		if isUpdate && resendsSecrets(plan, owner) {
			resent[owner] = true
		} else {
			found.find(owner, "the apply after the import sent %s %s", request.Method, request.Path)
		}
	}
	if found.note = fmt.Sprintf("%d imported, with no write", len(ids)); len(resent) > 0 {
		found.note += fmt.Sprintf(" but the secrets of %d", len(resent))
	}
	return nil
}

// resendsSecrets reports whether a resource has secrets that no read shows, and that an update can send.
func resendsSecrets(plan *tfjson.Plan, address string) bool {
	return slices.ContainsFunc(plan.ResourceChanges, func(resource *tfjson.ResourceChange) bool {
		declared, _ := providers.Resource(resource.Type)
		return resource.Address == address && slices.ContainsFunc(declared.Resent, func(path tfkit.Path) bool {
			change := resource.Change
			return len(engine.Texts(change.After, path...)) > len(engine.Texts(change.Before, path...))
		})
	})
}

// declareImports writes import blocks or, for an engine that has none, runs `import` for each.
func (l *lifecycle) declareImports(ctx context.Context, ids map[string]string, found *verdict) error {
	addresses := slices.Sorted(maps.Keys(ids))
	if l.Engine.AtLeast("1.5") {
		var blocks strings.Builder
		for _, address := range addresses {
			blocks.WriteString(hcltext.ImportBlock(address, ids[address]))
		}
		return l.sandbox.Write(importsFile, blocks.String())
	}
	// One may need another to be there first, so go round for as long as that helps.
	for {
		found.findings = nil
		var failed []string
		for _, address := range addresses {
			_, err := l.sandbox.Session.Output(ctx,
				slices.Concat([]string{"import", "-no-color"}, l.variables, []string{address, ids[address]})...)
			if failure, isFailure := errors.AsType[*engine.Failure](err); isFailure {
				failed = append(failed, address)
				found.find(address, "%s", failure.Output)
			} else if err != nil {
				return err
			}
		}
		if len(failed) == 0 || len(failed) == len(addresses) {
			return nil
		}
		addresses = failed
	}
}

// ownerOf is the resource whose id comes last in a request's path, if any does.
func ownerOf(path string, ids map[string]string) string {
	for _, segment := range slices.Backward(strings.Split(path, "/")) {
		for _, address := range slices.Sorted(maps.Keys(ids)) {
			if id := ids[address]; id[strings.LastIndexAny(id, "/:")+1:] == segment {
				return address
			}
		}
	}
	return ""
}
