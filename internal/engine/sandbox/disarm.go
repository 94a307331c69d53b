package sandbox

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/lists"
)

// The settings that say where the real state and the real clouds are.
var (
	stateSettings = []string{"backend", "cloud", "state_store", "encryption"}
	credentials   = []string{"token", "username", "password", "s3_access_key", "s3_secret_key"}
	destinations  = []string{"endpoint", "endpoint_hetzner", "contract_number", "insecure"}
)

// edit replaces a part of a file, and keeps the numbers of its lines.
type edit struct {
	at   hcl.Range
	with string
}

// disarm takes those settings out of the files, which must be in a directory of the
// sandbox's own. The providers then fall back on the environment.
func (b *Box) disarm(module *config.Module, files []config.File) error {
	for _, file := range files {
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
			}
		}
		if len(edits) > 0 {
			if err := replaceFile(file.Path, apply(file.Content, edits), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Box) disarmProvider(module *config.Module, file config.File, provider *hcl.Block) []edit {
	names := slices.Concat(credentials, destinations)
	if module != b.Root {
		return removals(provider.Body, names)
	}
	for _, name := range credentials {
		if attribute := config.Attribute(provider.Body, name); attribute != nil {
			b.standInFor(attribute.Expr)
		}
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

// standInFor gives a value to each variable that a credential is read from, so that
// nobody needs an account to fill it. Any value from the user comes first.
func (b *Box) standInFor(credential hcl.Expression) {
	for _, variable := range b.Root.Blocks("variable", "name") {
		name := variable.Labels[0]
		isSource := slices.ContainsFunc(credential.Variables(), func(t hcl.Traversal) bool { return len(t) == 2 && config.Path(t) == "var."+name })
		if isSource && config.Attribute(variable.Body, "default") == nil {
			b.Session.Env = slices.Insert(b.Session.Env, 0, "TF_VAR_"+name+"="+engine.Getenv(b.Session.Env, "HCLOUD_TOKEN"))
		}
	}
}

// removals takes out a body's attributes and blocks of these names.
func removals(body hcl.Body, names []string) []edit {
	var edits []edit
	if native, isNative := body.(*hclsyntax.Body); isNative {
		for name, attribute := range native.Attributes {
			if slices.Contains(names, name) {
				edits = append(edits, edit{at: attribute.SrcRange})
			}
		}
		for _, block := range native.Blocks {
			if slices.Contains(names, block.Type) {
				edits = append(edits, edit{at: block.Range()})
			}
		}
		return edits
	}
	// In JSON the key "//" makes a comment. A key may occur twice, so each is reported on its own.
	for _, name := range names {
		content, _, problems := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
		if attribute := content.Attributes[name]; attribute != nil {
			edits = append(edits, edit{attribute.NameRange, `"//"`})
		}
		for _, duplicate := range problems {
			if duplicate.Summary == "Duplicate argument" {
				edits = append(edits, edit{*duplicate.Subject, `"//"`})
			}
		}
	}
	return edits
}

func apply(content []byte, edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(b.at.Start.Byte, a.at.Start.Byte) })
	for _, e := range edits {
		lines := strings.Repeat("\n", bytes.Count(e.at.SliceBytes(content), []byte("\n")))
		content = slices.Concat(content[:e.at.Start.Byte], []byte(e.with+lines), content[e.at.End.Byte:])
	}
	return content
}
