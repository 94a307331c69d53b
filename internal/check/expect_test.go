package check

import (
	"strings"
	"testing"
)

func TestPatternsIgnoreCaseAndSpacing(t *testing.T) {
	expect, err := parseExpectation([]byte(`{" Apply_Error": "is  the\tGATEWAY.*range", "keep": [" a.b "]}`))
	if err != nil {
		t.Fatal(err)
	}
	if !expect.applyError.matches("It is\n  the gateway\nof its range") || expect.applyError.matches("is the gateway") || expect.keep[0] != "a.b" {
		t.Errorf("wrong expectation: %+v", expect)
	}
}

func TestWrongExpectationsAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		``:                         "not valid JSON",
		`{} {}`:                    "not valid JSON",
		`[]`:                       "must hold an object",
		`{"plan_eror": "x"}`:       `unknown key "plan_eror"`,
		`{"keep": "a.b"}`:          "must be a list",
		`{"keep": [], "keep": []}`: "twice",
		`{"plan_error": "("}`:      "missing closing )",
		`{"plan_error": " "}`:      "is empty",
		`{"plan_error": true}`:     "pattern in quotes",
		`{"plan_error": "a", "apply_error": "b"}`: "rule each other out",
		strings.Repeat(" ", maxExpectBytes+1):     "larger than",
	} {
		if _, err := parseExpectation([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", content, err, want)
		}
	}
}
