package orphans

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/tfkit"
)

func planned(plan *engine.Result, action, address string, candidates ...tfkit.Candidate) {
	change := engine.Change{Action: action}
	change.Resource.Address = address
	change.Resource.Type, _, _ = strings.Cut(address, ".")
	if action == "import" {
		change.Importing.ID = candidates[0].ImportID
	}
	detail, _ := json.Marshal(candidates)
	plan.Changes = append(plan.Changes, change)
	plan.Warnings = append(plan.Warnings, engine.Diagnostic{
		Address: address, Summary: tfkit.OrphansSummary, Detail: string(detail),
	})
}

func TestOnlyWhatIsCertainIsImported(t *testing.T) {
	const hostile = "x\"\n}\nresource \"a\" \"b\" {}\r# ${1}"
	fits := func(id string) tfkit.Candidate {
		return tfkit.Candidate{ImportID: id, Fits: true, Different: []string{hostile}}
	}
	plan := &engine.Result{}
	planned(plan, "create", "server.sure", fits(hostile), tfkit.Candidate{ImportID: "other"})
	planned(plan, "create", "server.two", fits("1"), fits("2"))
	planned(plan, "create", "server.rival", fits("2"))
	planned(plan, "create", "volume.same_id", fits("2"))
	planned(plan, "create", "server.misfit", tfkit.Candidate{ImportID: hostile})
	planned(plan, "replace", "server.held", fits("3"))
	planned(plan, "import", "server.imported", fits("4"))
	planned(plan, "create", "server.late", fits("4"))
	found, err := judge(plan)
	if err != nil || len(found.Doubtful) != 3 {
		t.Fatalf("%v, %+v", err, found.Doubtful)
	}
	text := found.HCL(engine.Engine{Version: version.Must(version.NewVersion("1.9.0"))})
	file, problems := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatalf("%v:\n%s", problems, text)
	}
	got := map[string]string{}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		id, _ := block.Body.Attributes["id"].Expr.Value(nil)
		got[string(block.Body.Attributes["to"].Expr.Range().SliceBytes([]byte(text)))] = id.AsString()
	}
	if diff := cmp.Diff(map[string]string{"server.sure": hostile, "volume.same_id": "2"}, got); diff != "" {
		t.Error(diff)
	}
}
