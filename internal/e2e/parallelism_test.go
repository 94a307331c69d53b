//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/settle/settle/internal/engine"
)

func TestRunRaisesTheParallelismOnlyWhereThatIsSafe(t *testing.T) {
	const provisioner = `resource "terraform_data" "d" {
  provisioner "local-exec" { command = "true" }
}`
	const record = `{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}`
	raised := fmt.Sprintf("plan -parallelism=%d", engine.RaisedParallelism)
	for name, c := range map[string]struct {
		files           []string
		args, env, want string
	}{
		"plain":          {args: "plan", want: raised},
		"a saved plan":   {args: "-chdir=. apply saved", want: "-chdir=. apply -parallelism=200 saved"},
		"a pure one":     {files: []string{"b.tf", `resource "random_id" "r" {}`}, args: "plan", want: raised},
		"another":        {files: []string{"b.tf", `resource "aws_vpc" "v" {}`}, args: "plan"},
		"a provisioner":  {files: []string{"b.tf", provisioner}, args: "plan"},
		"a remote run":   {files: []string{"b.tf", "terraform {\n cloud {}\n}"}, args: "plan"},
		"set by flag":    {args: "plan -parallelism 3"},
		"set by env":     {args: "plan", env: "TF_CLI_ARGS_plan=-parallelism=3"},
		"no such option": {args: "validate"},
		"a downloaded module": {
			files: []string{".terraform/modules/modules.json", record, ".terraform/modules/m/main.tf", provisioner},
			args:  "plan",
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write(append(c.files, "main.tf", providers+network("a", "a"))...)
			u.env = append(u.env, strings.Fields(c.env)...)
			ran := u.settle(append([]string{"run", "--", u.echoingEngine()}, strings.Fields(c.args)...)...).exits(0)
			if said := strings.Contains(ran.stderr.String(), "raised -parallelism"); said != (c.want != "") {
				t.Errorf("it said: %q", ran.stderr.String())
			}
			if got := strings.TrimSpace(ran.stdout.String()); got != cmp.Or(c.want, c.args) {
				t.Errorf("the engine got %q", got)
			}
		})
	}
}

// echoingEngine tells its version as the real one does, and otherwise prints its arguments.
func (u *user) echoingEngine() string {
	path := filepath.Join(u.t.TempDir(), filepath.Base(u.engine.Path))
	script := fmt.Sprintf("#!/bin/sh\n[ \"$1\" = version ] && exec %q \"$@\"\necho \"$@\"\n", u.engine.Path)
	must(u.t, os.WriteFile(path, []byte(script), 0o700))
	return path
}
