package check

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

func TestPatternsIgnoreCaseAndSpacing(t *testing.T) {
	expect, err := parseExpectation([]byte(`{" Apply_Error": "is  the\tGATEWAY.*range", "keep": [" a.b "]}`))
	if err != nil {
		t.Fatal(err)
	}
	if !expect.applyError.matches("It is\n  the gateway\nof its range") ||
		expect.applyError.matches("is the gateway") ||
		expect.keep[0] != "a.b" {
		t.Errorf("wrong expectation: %+v", expect)
	}
}

func TestAccentsMatchHoweverTheyAreSaved(t *testing.T) {
	expect, err := parseExpectation([]byte(`{"plan_error": "cafe\u0301", "keep": ["a.cafe\u0301"]}`))
	if err != nil || !expect.planError.matches("Caf\u00e9") || expect.keep[0] != "a.caf\u00e9" {
		t.Errorf("wrong expectation: %+v, %v", expect, err)
	}
}

func FuzzExpectation(f *testing.F) {
	f.Add(`{"keep": [" a.b"], " Plan_Error": "x  y", "no_request": null}`)
	f.Add(`{"apply_error": "(", "keep": 1}`)
	f.Fuzz(func(t *testing.T, content string) {
		expect, err := parseExpectation([]byte(content))
		if err != nil {
			return
		}
		if !json.Valid([]byte(content)) {
			t.Error("took what is not JSON")
		}
		for _, p := range []*pattern{expect.planError, expect.applyError, expect.planWarning, expect.noRequest} {
			if p != nil && p.text == regexp.QuoteMeta(p.text) && !p.matches("\n"+p.text+"\t") {
				t.Errorf("%q does not match itself", p.text)
			}
		}
	})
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
