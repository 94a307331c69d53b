package ionos

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/settle/settle/internal/lists"
)

func TestTheManualCountsRulesAndListsSwitches(t *testing.T) {
	read := func(name string) string {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	files, _ := filepath.Glob("*.go") // The pattern is valid.
	source := strings.Join(lists.Each(lists.Where(files, func(name string) bool { return !strings.HasSuffix(name, "_test.go") }), read), "")
	wanted, total := lists.Each(Switches(), func(name string) string { return "| `" + name + "` |" }), 0
	for _, mark := range []string{"live", "spec", "docs", "sdk", "tests", "report", "assumed"} {
		count := strings.Count(source, "["+mark+"]")
		total += count
		wanted = append(wanted, fmt.Sprintf("| `%s` | %d |", mark, count))
	}
	assumed := strings.Count(source, "[assumed]")
	manual := read("../../../docs/simulator-ionos.md")
	for _, text := range append(wanted, fmt.Sprintf("%d are sourced and %d assumed", total-assumed, assumed)) {
		if !strings.Contains(manual, text) {
			t.Errorf("docs/simulator-ionos.md should say %q", text)
		}
	}
}
