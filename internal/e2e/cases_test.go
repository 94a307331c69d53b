//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func directories(t *testing.T, pattern string) []string {
	t.Helper()
	root, err := filepath.Abs(repository)
	must(t, err)
	dirs, err := filepath.Glob(filepath.Join(root, pattern))
	must(t, err)
	var found []string
	for _, dir := range dirs {
		if filepath.Ext(dir) == "" {
			found = append(found, dir)
		}
	}
	if len(found) == 0 {
		t.Fatalf("there is no %s", pattern)
	}
	return found
}

// caseFlags are what a case's README asks for.
var caseFlags = map[string][]string{"reported-rate-limit-fleet": {"--rate-limit", "20"}}

func TestCases(t *testing.T) {
	t.Parallel()
	for i, e := range engines {
		for _, dir := range directories(t, "testdata/cases/*") {
			name := filepath.Base(dir)
			founding := strings.HasPrefix(name, "founding-")
			if i > 0 && !founding {
				continue
			}
			modes := []string{"--strict", "--strict=false"}
			if i > 0 || !founding {
				modes = some(modes...)
			}
			for _, mode := range modes {
				t.Run(e.String()+"/"+name+"/"+mode, func(t *testing.T) {
					u := newUser(t)
					u.engine = e
					u.check(
						append([]string{"--seed", "1", mode, dir}, caseFlags[name]...)...).exits(
						0,
						`ok +nothing left`,
					)
				})
			}
		}
	}
}

func TestExamples(t *testing.T) {
	t.Parallel()
	for _, dir := range directories(t, "examples/*") {
		if filepath.Base(dir) == "rehearsal" {
			dir = filepath.Join(dir, "after")
		}
		t.Run(filepath.Base(dir), func(t *testing.T) {
			newUser(t).check("--seed", "1", dir).
				exits(0, `ok +apply +[\d.]+s +[1-9]\d* requests`, `ok +empty plan`, `ok +destroy`,
					`ok +nothing left`)
		})
	}
}

func TestThorough(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		u.write("main.tf", providers+network("main", "main")+server("web", `user_data = "#cloud-config"`)+`
resource "hcloud_volume" "data" {
  for_each = toset(["a \"b\""])
  name     = "data"
  size     = 10
  location = "fsn1"
}
resource "hcloud_volume_attachment" "data" {
  volume_id = one(values(hcloud_volume.data)).id
  server_id = hcloud_server.web.id
}`)
		u.check("--thorough", ".").exits(
			0,
			`ok +replace hcloud_network.main .*1 replaced`,
			`ok +replace hcloud_volume.data\["a \\"b\\""\] .*2 replaced`,
			`ok +import .*4 imported, with no write`,
			`ok +empty plan after import`,
			`ok +nothing left`,
		)
	})
}
