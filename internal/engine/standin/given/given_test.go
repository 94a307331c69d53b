package given

import (
	"strings"
	"testing"
)

func TestAMistakeNamesItsLineAndCause(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"variables {\n  a = \n}", "f.hcl:2: Invalid expression"},
		{
			"\nvariable \"a\" {}",
			`f.hcl:2: Unsupported block type: Blocks of type "variable" are not expected here. Did you mean "variables"?`,
		},
		{"variables {\n  a = var.b\n}", "f.hcl:2: Variables not allowed"},
		{"variables {\n  a = 1\n}\nvariables {\n  a = 2\n}", "f.hcl:5: the variable a is given on line 2 too"},
		{"variables {\n  a = file(\"absent\")\n}", "f.hcl:2: Error in function call"},
		{"override_data {\n  values = {}\n}", `f.hcl:1: Missing required argument: The argument "target"`},
		{"override_data {\n  target = \"data.a.b\"\n}", "f.hcl:2: the target must be an address with no quotes"},
		{"override_data {\n  target = module.data.a.b\n}", "f.hcl:2: module.data.a.b takes override_resource"},
		{"override_resource {\n  target = a.b\n  values = [1]\n}", "f.hcl:3: values must be an object"},
		{
			strings.Repeat("override_resource {\n  target = a.b[0]\n}\n", 2),
			"f.hcl:5: a.b[0] is the target on line 2 too",
		},
	} {
		if _, err := Parse([]byte(c.content), "f.hcl"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestAFileFromWindowsReadsLikeAnyOther(t *testing.T) {
	file, err := Parse([]byte("\ufeffvariables {  \r\n  key = <<-END\r\n    a\r\n  END\r\n}\r\n"), "f.hcl")
	if err != nil || file.Variables[0].Value.AsString() != "a\n" {
		t.Errorf("got %#v, %v", file.Variables, err)
	}
}

func TestATargetWithNoKeyCoversEveryInstance(t *testing.T) {
	const instance = `module.a["x.y[0]"].data.http.b[2]`
	for target, want := range map[Target]bool{
		instance: true, "module.a.data.http.b": true, "module.a.data.http.b[2]": true, `module.a["x.y[0]"].data.http.b`: true,
		"module.a.data.http.b[1]": false, `module.a["x"].data.http.b`: false, "data.http.b": false,
	} {
		if target.Covers(instance) != want {
			t.Errorf("%s covers it: want %t", target, want)
		}
	}
}
