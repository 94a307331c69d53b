package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/lists"
)

// Twin ties a sandbox to the copy of a real state and cloud.
type Twin struct {
	// Workspace is empty for the default one.
	Workspace string
	// Tokens holds, by the address of a provider block, the token of its project on the simulator.
	Tokens map[string]string
	// Credentials are the real ones, which the engine must not see.
	Credentials []string
}

// StateFile is where a sandbox with this home has the workspace's state.
func (t *Twin) StateFile(home string) string {
	if t.Workspace == "" {
		return StateFile(home)
	}
	return StateFile(filepath.Join(home, "workspaces", t.Workspace))
}

// environment selects the workspace, and drops the variables that are no input and hold a credential.
func (t *Twin) environment(env []string) []string {
	env = lists.Where(env, func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return strings.HasPrefix(name, "TF_VAR_") || !slices.Contains(t.Credentials, strings.TrimSpace(value))
	})
	return append(env, "TF_WORKSPACE="+cmp.Or(t.Workspace, "default"))
}

// Variables are the -var and -var-file options for the engine in this sandbox.
func (b *Sandbox) Variables() []string { return b.options.Variables }

// enterTwin points each provider block at its project, and takes the real credentials out.
func (b *Sandbox) enterTwin() error {
	if b.options.Twin == nil {
		return nil
	}
	if !b.options.AllowSideEffects {
		if err := forgetPasswordFiles(b.options.Twin.StateFile(b.options.Home)); err != nil {
			return err
		}
	}
	// This comes first, since the twin of a simulator has the very same token.
	if len(b.options.Twin.Credentials) > 0 && len(b.CredentialsInUse()) == 0 {
		if err := b.conceal(); err != nil {
			return err
		}
	}
	files := map[string]string{}
	for _, block := range b.providerBlocks() {
		if token := b.options.Twin.Tokens[block.address()]; token != "" {
			alias := ""
			if block.alias != "" {
				alias = fmt.Sprintf("  alias = %q\n", block.alias)
			}
			keys := ""
			if block.provider == engine.Ionoscloud {
				keys = fmt.Sprintf("  s3_access_key = %q\n  s3_secret_key = %[1]q\n", token)
			}
			files[block.call.Dir] += fmt.Sprintf("provider %q {\n%s  token = %q\n%s}\n",
				block.label, alias, token, keys)
		}
	}
	for dir, content := range files {
		if err := replaceFile(filepath.Join(dir, "zzz-settle-twin_override.tf"), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// CredentialsInUse names the variables that hold a credential and also feed something other than a provider block,
// such as user data. They keep their value, or the twin would see a change where there is none.
func (b *Sandbox) CredentialsInUse() (names []string) {
	for _, call := range b.calls {
		for _, name := range credentialVariables(call) {
			if b.feedsObjects(b.calls[0], name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// feedsObjects reports whether a variable is used, in the copy, for more than to be
// handed on to modules that do not use it.
func (b *Sandbox) feedsObjects(call *config.Call, name string) bool {
	uses := mentionsInCopy(call.Module, name)
	for _, block := range call.Blocks("module", "name") {
		for argument, attribute := range config.Native(block.Body).Attributes {
			handsOn := slices.ContainsFunc(attribute.Expr.Variables(),
				func(t hcl.Traversal) bool { return config.Path(t) == "var."+name })
			if child := call.Children[block.Labels[0]]; handsOn && child != nil && !b.feedsObjects(child, argument) {
				uses--
			}
		}
	}
	return uses > 0
}

var holdsValues = regexp.MustCompile(`\.(tf|tofu|tfvars)(\.json)?$`)

// conceal puts a stand-in for each credential wherever the engine would read it.
func (b *Sandbox) conceal() error {
	var pairs []string
	for _, credential := range b.options.Twin.Credentials {
		// It has the same length, for the sake of validations.
		pairs = append(pairs, credential, strings.Repeat("0", len(credential)))
	}
	hide := strings.NewReplacer(pairs...).Replace
	rewrite := func(from, to string) error {
		content, err := os.ReadFile(from)
		if err != nil || from == to && hide(string(content)) == string(content) {
			return err
		}
		return replaceFile(to, []byte(hide(string(content))), 0o600)
	}
	for i, pair := range b.Session.Env {
		if strings.HasPrefix(pair, "TF_VAR_") {
			b.Session.Env[i] = hide(pair)
		}
	}
	b.options.Variables = lists.Each(b.options.Variables, hide)
	var errs []error
	for i, option := range b.options.Variables {
		if file, named := strings.CutPrefix(option, "-var-file="); named {
			copied := filepath.Join(b.options.Scratch, fmt.Sprint(i, "-", filepath.Base(file)))
			b.options.Variables[i], errs = "-var-file="+copied, append(errs, rewrite(file, copied))
		}
	}
	entries, err := os.ReadDir(b.Session.Dir)
	for _, entry := range entries {
		if path := filepath.Join(b.Session.Dir, entry.Name()); holdsValues.MatchString(path) && !entry.IsDir() {
			errs = append(errs, rewrite(path, path))
		}
	}
	return errors.Join(append(errs, err)...)
}
