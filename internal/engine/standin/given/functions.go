package given

import (
	"encoding/base64"
	"os"
	"path/filepath"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// functions are those that help to write a value down. Paths count from dir.
func functions(dir string) map[string]function.Function {
	return map[string]function.Function{
		"jsonencode": stdlib.JSONEncodeFunc,
		"jsondecode": stdlib.JSONDecodeFunc,
		"yamlencode": yaml.YAMLEncodeFunc,
		"yamldecode": yaml.YAMLDecodeFunc,
		"chomp":      stdlib.ChompFunc,
		"trimspace":  stdlib.TrimSpaceFunc,
		"join":       stdlib.JoinFunc,
		"format":     stdlib.FormatFunc,
		"base64encode": textFunction(func(text string) (string, error) {
			return base64.StdEncoding.EncodeToString([]byte(text)), nil
		}),
		"file": textFunction(func(path string) (string, error) {
			if !filepath.IsAbs(path) {
				path = filepath.Join(dir, path)
			}
			content, err := os.ReadFile(path)
			return string(content), err
		}),
	}
}

func textFunction(convert func(string) (string, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "text", Type: cty.String}},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) {
			converted, err := convert(arguments[0].AsString())
			return cty.StringVal(converted), err
		},
	})
}
