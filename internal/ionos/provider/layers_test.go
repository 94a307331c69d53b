package provider_test

import (
	"go/build"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/settle/settle/internal/lists"
)

func TestSubjectsImportOnlyWhatTheyBuildOn(t *testing.T) {
	buildsOn := map[string][]string{
		"networks":    {"firewalls"},
		"balancers":   {"networks"},
		"servers":     {"firewalls", "networks", "volumes"},
		"autoscaling": {"volumes"},
	}
	files, _ := filepath.Glob("*/*.go") // The pattern is well formed.
	if len(files) == 0 {
		t.Fatal("no package was found")
	}
	for _, subject := range slices.Compact(lists.Each(files, filepath.Dir)) {
		found, err := build.ImportDir(subject, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range found.Imports {
			_, other, isSubject := strings.Cut(imported, "/ionos/provider/")
			if isSubject && !slices.Contains(append(buildsOn[subject], "kit", "product", "access"), other) {
				t.Errorf("%s imports %s", subject, other)
			}
		}
	}
}
