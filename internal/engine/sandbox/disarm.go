package sandbox

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/lists"
)

// The settings that say where the real state and the real clouds are.
var (
	stateSettings = []string{"backend", "cloud", "state_store", "encryption"}
	credentials   = []string{"token", "username", "password", "s3_access_key", "s3_secret_key"}
	destinations  = []string{"endpoint", "endpoint_hetzner", "contract_number", "insecure"}
)

// disarm takes those settings out of the files, which must be in a directory of the
// sandbox's own. The providers then fall back on the environment.
func (b *Sandbox) disarm(module *config.Module) error {
	for _, file := range module.Files {
		var edits []edit
		for _, terraform := range config.Blocks(file.Body, "terraform") {
			edits = append(edits, removals(terraform.Body, stateSettings)...)
		}
		for _, run := range config.Blocks(file.Body, "run", "name") {
			edits = append(edits, removals(run.Body, []string{"backend"})...)
		}
		for _, provider := range config.Blocks(file.Body, "provider", "name") {
			if _, ours := engine.ProviderOf(module.Source(provider.Labels[0])); ours {
				edits = append(edits, b.disarmProvider(module, file, provider)...)
				edits = append(edits, b.scalePollInterval(provider)...)
			}
		}
		if !b.options.AllowSideEffects {
			edits = append(edits, b.silence(module, file)...)
		}
		if len(edits) > 0 {
			if err := replaceFile(file.Path, apply(file.Content, edits), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Sandbox) disarmProvider(module *config.Module, file config.File, provider *hcl.Block) []edit {
	names := slices.Concat(credentials, destinations)
	if module != b.Root {
		return removals(provider.Body, names)
	}
	token := config.Attribute(provider.Body, "token")
	if token == nil || config.Attribute(provider.Body, "alias") == nil {
		return removals(provider.Body, names)
	}
	// An alias with a token of its own means another project, and gets another here.
	spelling := token.Expr.Range().SliceBytes(file.Content)
	if bytes.Equal(spelling, mainToken(module, provider.Labels[0])) {
		return removals(provider.Body, names)
	}
	own := edit{token.Expr.Range(), fmt.Sprintf(`"%x"`, sha256.Sum256(spelling))}
	return append(removals(provider.Body, lists.Without(names, "token")), own)
}

// scalePollInterval makes a literal poll_interval follow the simulator's speed.
func (b *Sandbox) scalePollInterval(provider *hcl.Block) []edit {
	setting := config.Attribute(provider.Body, "poll_interval")
	if setting == nil {
		return nil
	}
	interval, err := time.ParseDuration(config.Literal(setting.Expr))
	if err != nil {
		return nil // The provider judges it.
	}
	scaled := standin.AtSpeed(interval, b.options.Speed)
	return []edit{{setting.Expr.Range(), strconv.Quote(max(scaled, time.Millisecond).String())}}
}

// mainToken is how the configuration spells the token of a provider with no alias.
func mainToken(module *config.Module, localName string) []byte {
	for _, file := range module.Files {
		for _, provider := range config.Blocks(file.Body, "provider", "name") {
			token := config.Attribute(provider.Body, "token")
			if provider.Labels[0] == localName && token != nil && config.Attribute(provider.Body, "alias") == nil {
				return token.Expr.Range().SliceBytes(file.Content)
			}
		}
	}
	return nil
}
