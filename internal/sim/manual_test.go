package sim

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner"
	"github.com/settle/settle/internal/sim/ionos"
	"github.com/settle/settle/internal/sim/kernel"
)

func read(t *testing.T, name string) string {
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func sourceOf(t *testing.T, dir string) string {
	files, _ := filepath.Glob(filepath.Join(dir, "*.go")) // The pattern is valid.
	nested, _ := filepath.Glob(filepath.Join(dir, "*", "*.go"))
	files = append(files, nested...)
	files = lists.Where(files, func(name string) bool { return !strings.HasSuffix(name, "_test.go") })
	return strings.Join(lists.Each(files, func(name string) string { return read(t, name) }), "")
}

func markCounts(source string) (rows []string) {
	sourced := 0
	for _, mark := range []string{"live", "spec", "docs", "sdk", "tests", "report", "assumed"} {
		count := strings.Count(source, "["+mark+"]")
		if rows = append(rows, fmt.Sprintf("| `%s` | %d |", mark, count)); mark != "assumed" {
			sourced += count
		}
	}
	return append(rows, fmt.Sprintf("%d are sourced and %d assumed", sourced, strings.Count(source, "[assumed]")))
}

func eras(t *testing.T, source string) []string {
	return lists.Each(regexp.MustCompile(`era\w+ += day\((\d+), time\.(\w+), (\d+)\)`).
		FindAllStringSubmatch(source, -1), func(m []string) string {
		day, err := time.Parse("2006 January 2", strings.Join(m[1:], " "))
		if err != nil {
			t.Fatal(err)
		}
		return "| " + day.Format(time.DateOnly) + " |"
	})
}

func TestTheManualHasEachCloudsCountsSwitchesAndEras(t *testing.T) {
	for _, cloud := range []kernel.Cloud{hetzner.New(), ionos.Cloud{}} {
		name, source := "docs/simulator-"+cloud.Name()+".md", sourceOf(t, cloud.Name())
		switches := lists.Each(regexp.MustCompile(`"`+cloud.Name()+`-[a-z-]+"`).
			FindAllString(source, -1), func(quoted string) string {
			return strings.Trim(quoted, `"`)
		})
		if !lists.SameMembers(switches, cloud.Names().Switches) {
			t.Errorf("%s has the switches %v, but accepts %v", cloud.Name(), switches, cloud.Names().Switches)
		}
		rows := lists.Each(switches, func(name string) string { return "| `" + name + "` |" })
		manual := read(t, "../../"+name)
		for _, text := range slices.Concat(markCounts(source), eras(t, source), rows) {
			if !strings.Contains(manual, text) {
				t.Errorf("%s should say %q", name, text)
			}
		}
	}
}
