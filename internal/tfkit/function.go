package tfkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
)

// TextFunction is a provider function from one text to another.
func TextFunction(name, parameter, doc string, run func(string) (string, error)) func() function.Function {
	return func() function.Function { return textFunction{name, parameter, doc, run} }
}

type textFunction struct {
	name, parameter, doc string
	run                  func(string) (string, error)
}

func (f textFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f textFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:    f.doc,
		Parameters: []function.Parameter{function.StringParameter{Name: f.parameter}},
		Return:     function.StringReturn{},
	}
}

func (f textFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var argument string
	if resp.Error = req.Arguments.Get(ctx, &argument); resp.Error != nil {
		return
	}
	result, err := f.run(argument)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, Explain(err))
		return
	}
	resp.Error = resp.Result.Set(ctx, result)
}
