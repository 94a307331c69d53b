package providers_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// anywhere is the one package of the project that every layer may import.
const anywhere = "github.com/settle/settle/internal/lists"

// beneath names the one further package that a folder may import in spite of its pattern.
var beneath = map[string]string{"sim/kernel": "github.com/settle/settle/internal/sim/records"}

// forbidden maps a folder under internal to what its code must not import.
var forbidden = map[string]string{
	"lists":         `\.`,
	"hcltext":       `settle/`,
	"converge":      `settle/|hashicorp|hetznercloud|ionos-cloud`,
	"tfkit":         `settle/internal/(hetzner|ionos|sim|engine)|hetznercloud|ionos-cloud`,
	"hetzner/cloud": `settle/internal/(tfkit|ionos|sim|hetzner/provider)|hashicorp`,
	"ionos/api":     `settle/internal/(tfkit|hetzner|sim|ionos)|hashicorp`,
	"ionos/cloud":   `settle/internal/(tfkit|hetzner|sim|ionos/provider)|hashicorp`,
	"ionos/managed": `settle/internal/(tfkit|hetzner|sim|ionos/provider)|hashicorp`,
	"ionos/storage": `settle/internal/(tfkit|hetzner|sim|ionos)|hashicorp|` +
		`aws-sdk-go-v2/(config|credentials|feature)`,
	"hetzner/provider": `settle/internal/(ionos|sim)|^net/http$`,
	"ionos/provider":   `settle/internal/(hetzner|sim)`,
	"sim":              `settle/internal/(converge|tfkit|hetzner|ionos|providers)|hashicorp|hetznercloud|ionos-cloud`,
	"sim/records":      `\.`,
	"sim/kernel":       `settle/`,
	"sim/hetzner":      `settle/internal/sim/ionos`,
	"sim/ionos":        `settle/internal/sim/hetzner`,
}

func TestImportsFlowOneWay(t *testing.T) {
	for folder, pattern := range forbidden {
		banned, files := regexp.MustCompile(pattern), 0
		err := filepath.WalkDir(filepath.Join("..", folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			files++
			for _, spec := range file.Imports {
				if imported := strings.Trim(spec.Path.Value, `"`); imported != anywhere &&
					imported != beneath[folder] && banned.MatchString(imported) {
					t.Errorf("%s imports %s", path, imported)
				}
			}
			return nil
		})
		if err != nil || files == 0 {
			t.Errorf("%s: %d files read, %v", folder, files, err)
		}
	}
}

// buildsOn names the other subjects that a package of Hetzner resources may import, besides the kit.
var buildsOn = map[string][]string{"servers": {"networks", "firewalls"}, "addresses": {"firewalls"}}

func TestHetznerSubjectsStandAlone(t *testing.T) {
	const parent = "github.com/settle/settle/internal/hetzner/provider/"
	files, _ := filepath.Glob("../hetzner/provider/*/*.go") // The pattern is well formed.
	if len(files) == 0 {
		t.Fatal("no file was read")
	}
	for _, path := range files {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			other, isSubject := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), parent)
			if isSubject && other != "kit" && !slices.Contains(buildsOn[file.Name.Name], other) {
				t.Errorf("%s imports %s", path, other)
			}
		}
	}
}
