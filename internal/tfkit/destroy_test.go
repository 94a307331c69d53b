package tfkit

import (
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

func TestOnlyADestroyWaivesPlanRules(t *testing.T) {
	for _, c := range []struct {
		args, variable, value string
		waived                bool
	}{
		{args: "destroy", waived: true},
		{args: "-chdir=destroy destroy -auto-approve", waived: true},
		{args: "plan -out=plan -destroy", waived: true},
		{args: "apply --destroy=true", waived: true},
		{args: "plan", variable: "TF_CLI_ARGS_plan", value: "-no-color -destroy", waived: true},
		{args: "apply", variable: "TF_CLI_ARGS", value: `"-destroy"`, waived: true},
		{args: "apply", variable: "TF_CLI_ARGS_plan", value: "-destroy"},
		{args: "plan -destroy=false", variable: "TF_CLI_ARGS", value: "-destroy"},
		{args: "apply destroy"},
		{args: "-chdir=destroy plan -out destroy -var mode=-destroy"},
		{args: "validate"},
	} {
		environment := Environment{
			EngineArgs: func() ([]string, error) { return strings.Fields(c.args), nil },
			Getenv:     func(name string) string { return map[string]string{c.variable: c.value}[name] },
		}
		diagnostics := diag.Diagnostics{diag.NewErrorDiagnostic("wrong", "")}
		if environment.waiveForDestroy(&diagnostics); diagnostics.HasError() == c.waived {
			t.Errorf("%+v: got %v", c, diagnostics)
		}
	}
}

func TestAnUnreadableCommandLineKeepsTheRulesAndNamesTheWayOut(t *testing.T) {
	diagnostics := diag.Diagnostics{diag.NewErrorDiagnostic("wrong", "")}
	Environment{EngineArgs: func() ([]string, error) { return nil, errors.New("no") }}.waiveForDestroy(&diagnostics)
	if !diagnostics.HasError() || !strings.Contains(diagnostics[1].Detail(), "-refresh=false") {
		t.Errorf("got %v", diagnostics)
	}
}
