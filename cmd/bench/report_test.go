package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

func TestReportGivesRatiosOnlyForPhasesThatWentWell(t *testing.T) {
	poll := kernel.Entry{
		Method: "GET",
		Path:   "/cloudapi/v6/requests/0a1b2c3d-0000-4000-8000-00000000abcd/status",
		Status: 200,
	}
	refused := kernel.Entry{Method: "GET", Path: "/hcloud/v1/servers/42", Status: 429}
	few, many := tally([]kernel.Entry{poll}), tally([]kernel.Entry{poll, poll, poll, poll, refused})
	failed := many
	failed.problem = "broke"
	var out strings.Builder
	if err := report(
		&out,
		[]*side{
			{name: "settle", results: []measurement{few, few, few}},
			{name: "other", results: []measurement{many, failed}},
		},
	); err != nil {
		t.Fatal(err)
	}
	apply, rest, _ := strings.Cut(out.String(), "\nplan")
	for _, want := range []string{
		`GET /requests/\{id\}/status +1 +4 +0.25`, `GET /servers/\{id\} +0 +1`, `answered 429 +0 +1`,
	} {
		if !regexp.MustCompile(want).MatchString(apply) {
			t.Errorf("no %s in:\n%s", want, apply)
		}
	}
	if strings.Contains(rest, "ratio") || !strings.Contains(rest, "other: broke") ||
		!strings.Contains(rest, "other: not reached") {
		t.Errorf("wrong tables for the failed phases:\n%s", rest)
	}
	if report(&out, []*side{{name: "settle", results: []measurement{failed}}}) == nil {
		t.Error("Settle's own failure should be an error")
	}
}
