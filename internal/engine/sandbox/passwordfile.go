package sandbox

import (
	"os"
	"regexp"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin"
)

// passwordFile is the one argument with which a cloud's provider writes to the user's disk.
const passwordFile = "save_password_to_file"

// passwordFileOf is nil unless a block has that argument.
func passwordFileOf(use config.Use) *hcl.Attribute {
	if use.Labels[0] != "ionoscloud_container_registry_token" {
		return nil
	}
	return config.Attribute(use.Body, passwordFile)
}

func (b *Sandbox) withoutPasswordFile(use config.Use) []edit {
	argument := passwordFileOf(use)
	if argument == nil {
		return nil
	}
	b.note(standin.Setting, use.Name()+"."+passwordFile, "no file is written", argument.Range)
	return removals(use.Body, []string{passwordFile})
}

var storedPasswordFile = regexp.MustCompile(`("` + passwordFile + `"\s*:\s*)"(?:[^"\\]|\\.)*"`)

// forgetPasswordFiles takes the argument out of a copied state too, or the plan would show its removal.
func forgetPasswordFiles(stateFile string) error {
	state, _ := os.ReadFile(stateFile) // There may be none.
	if !storedPasswordFile.Match(state) {
		return nil
	}
	return replaceFile(stateFile, storedPasswordFile.ReplaceAll(state, []byte("${1}null")), 0o600)
}
