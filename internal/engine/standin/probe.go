package standin

import (
	"context"
	"encoding/json"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/settle/settle/internal/engine/standin/plugin"
)

// The probe is a provider that only tells what it was configured with. That is how the settings of a
// provider block are learned, which may come from any expression. They travel in a warning, and so in no file.
const (
	ProbeName    = "settleprobe"
	ProbeSource  = "hashicorp/" + ProbeName
	ProbeWarning = "Settle's probe was configured"
)

// Probed is the detail of a [ProbeWarning], as JSON.
type Probed struct {
	Block string
	// Settings are texts and bools. Unknown is set if any has no value before the apply.
	Settings map[string]any
	Unknown  bool
}

func probe() plugin.Provider {
	settings := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{
		"block":    {AttributeType: cty.String, Required: true},
		"settings": {AttributeType: cty.DynamicPseudoType, Required: true, Sensitive: true},
	}}
	// The engine configures only a provider that something uses.
	use := plugin.Source{
		Schema: &tfjson.Schema{Block: &tfjson.SchemaBlock{}},
		Read:   func(_ context.Context, config cty.Value) (cty.Value, error) { return config, nil },
	}
	return plugin.Provider{
		Settings: &tfjson.Schema{Block: settings}, DataSources: map[string]plugin.Source{ProbeName: use},
		Configured: func(config cty.Value) (summary, detail string) {
			probed := Probed{
				Block:    textOf(config, "block"),
				Settings: map[string]any{},
				Unknown:  !config.IsWhollyKnown(),
			}
			if !probed.Unknown {
				for name, value := range config.GetAttr("settings").AsValueMap() {
					if text, err := convert.Convert(value, cty.String); err == nil && !value.IsNull() {
						probed.Settings[name] = text.AsString()
					}
					if value.Type() == cty.Bool && !value.IsNull() {
						probed.Settings[name] = value.True()
					}
				}
			}
			encoded, _ := json.Marshal(probed) // Plain data always marshals.
			return ProbeWarning, string(encoded)
		},
	}
}
