package standin

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin/usage"
)

// Existing is another configuration that was applied to the same cloud.
type Existing struct {
	Dir     string
	Outputs map[string]cty.Value
}

// existingFor picks the configuration that a remote state means: the one that has the most
// of the outputs that are read or, among equals, whose directory the block mentions.
func (c *Cast) existingFor(site *usage.Site) (best *Existing) {
	if site.Type() != RemoteStateType {
		return nil
	}
	use := site.Blocks[0]
	wording := use.Labels[1]
	if settings := config.Attribute(use.Body, "config"); settings != nil {
		wording += string(settings.Range.SliceBytes(use.File.Content))
	}
	bestScore := 0
	for i, existing := range c.script.Existing {
		score := 0
		for name := range existing.Outputs {
			if site.Shape.Field("outputs").Field(name) != nil {
				score += 2
			}
		}
		if dir, _ := filepath.Abs(existing.Dir); strings.Contains(wording, filepath.Base(dir)) {
			score++
		}
		if score > bestScore {
			best, bestScore = &c.script.Existing[i], score
		}
	}
	return best
}

// outputsFor adds the defaults that a remote state spells out.
func (e *Existing) outputsFor(site *usage.Site) cty.Value {
	outputs := map[string]cty.Value{}
	if defaults := config.Attribute(site.Blocks[0].Body, "defaults"); defaults != nil {
		if value, problems := defaults.Expr.Value(nil); !problems.HasErrors() && value.Type().IsObjectType() {
			maps.Copy(outputs, value.AsValueMap())
		}
	}
	maps.Copy(outputs, e.Outputs)
	return cty.ObjectVal(outputs)
}
