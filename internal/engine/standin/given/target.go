package given

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Target is an address whose instance keys are written as JSON. Where it has no key, it stands for every instance.
type Target string

// anyKey matches an instance key with its brackets.
const anyKey = `\[(?:"(?:\\.|[^"\\])*"|\d+)\]`

var (
	keys       = regexp.MustCompile(anyKey)
	steps      = regexp.MustCompile(`([^.\[]+)(` + anyKey + `)?`)
	dataSource = regexp.MustCompile(`^(module\.[^.]+\.)*data\.`)
)

func targetOf(traversal hcl.Traversal) Target {
	address := traversal.RootName()
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			address += "." + step.Name
		case hcl.TraverseIndex:
			key, _ := ctyjson.Marshal(step.Key, step.Key.Type()) // It is a literal.
			address += "[" + string(key) + "]"
		}
	}
	return Target(address)
}

// Block is the address with no instance key.
func (t Target) Block() string { return keys.ReplaceAllString(string(t), "") }

// BlockType is the block that overrides it.
func (t Target) BlockType() string {
	if dataSource.MatchString(t.Block()) {
		return "override_data"
	}
	return "override_resource"
}

// Covers reports whether the target stands for an instance.
func (t Target) Covers(instance Target) bool {
	if t.Block() != instance.Block() {
		return false
	}
	actual := steps.FindAllStringSubmatch(string(instance), -1)
	for i, step := range steps.FindAllStringSubmatch(string(t), -1) {
		if key := step[2]; key != "" && key != actual[i][2] {
			return false
		}
	}
	return true
}

// Name is the label of its block.
func (t Target) Name() string { return t.Block()[strings.LastIndex(t.Block(), ".")+1:] }

// Key is the instance key at its end, with the brackets, or "".
func (t Target) Key() string {
	all := steps.FindAllStringSubmatch(string(t), -1)
	return all[len(all)-1][2]
}
