package standin

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/engine/standin/usage"
)

const (
	programSuffix = "_stand-in"
	specFile      = "stand-in.json"
)

// Spec tells a process which provider to play. It lasts for one command, so it has no version.
type Spec struct {
	Source string
	// Program is the real provider's binary, if there is one.
	Program string
	// Env is the NAME=value pairs that only this provider gets.
	Env []string

	// Speed divides the waits of a pure provider.
	Speed float64

	// Schema is set for a provider whose values are made up.
	Schema *tfjson.ProviderSchema
	// Shapes are by a block's address or, for blocks that cannot tell theirs, by [typeAddress].
	Shapes    map[string]*usage.Shape
	Functions map[string]*usage.Shape
	Given     []Values
	// KeepsState makes an object keep the values that it has in the state.
	KeepsState bool

	// Desk is set for a cloud's provider: the URL at which to announce each request.
	Desk string
	// Indexed are the cloud's data sources of which the configuration needs at least one result.
	Indexed []string
	// Location is the one that the configuration seems to work in.
	Location string
}

// Values are given for the instances of a target.
type Values struct {
	Target given.Target
	Object typedValue
	// Whole means that nothing is made up within them.
	Whole bool
}

// typedValue keeps its type in JSON.
type typedValue struct{ cty.Value }

func (v typedValue) MarshalJSON() ([]byte, error) {
	return ctyjson.Marshal(v.Value, cty.DynamicPseudoType)
}

func (v *typedValue) UnmarshalJSON(data []byte) (err error) {
	v.Value, err = ctyjson.Unmarshal(data, cty.DynamicPseudoType)
	return err
}

// Install makes a folder in dir from which an engine starts this binary as the provider.
func (s *Spec) Install(dir string) (folder string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	content, err := json.Marshal(s)
	if err != nil {
		return "", err
	}
	if folder, err = os.MkdirTemp(dir, "provider"); err != nil {
		return "", err
	}
	program := filepath.Join(folder, engine.Executable(engine.ProgramOf(s.Source)+programSuffix))
	if err := engine.LinkProgram(self, program); err != nil {
		return "", err
	}
	return folder, os.WriteFile(filepath.Join(folder, specFile), content, 0o600)
}

// IsProgram reports whether an engine started this binary as a stand-in.
func IsProgram(program string) bool {
	return strings.HasSuffix(program, engine.Executable(programSuffix))
}

func readSpec(program string) (*Spec, error) {
	content, err := os.ReadFile(filepath.Join(filepath.Dir(program), specFile))
	if err != nil {
		return nil, err
	}
	spec := &Spec{}
	return spec, json.Unmarshal(content, spec)
}
