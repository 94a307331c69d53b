package hetzner

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/lists"
)

func sourceText() string {
	files := lists.Where(must(filepath.Glob("*.go")), func(name string) bool { return !strings.HasSuffix(name, "_test.go") })
	return strings.Join(lists.Each(files, func(name string) string { return string(must(os.ReadFile(name))) }), "")
}

func TestTheManualIsTrue(t *testing.T) {
	source, manual := sourceText(), string(must(os.ReadFile(filepath.Join("..", "..", "..", "docs", "simulator-hetzner.md"))))
	var wanted []string
	total := 0
	for _, mark := range []string{"live", "spec", "docs", "sdk", "tests", "report", "assumed"} {
		count := strings.Count(source, "["+mark+"]")
		total += count
		wanted = append(wanted, fmt.Sprintf("| `%s` | %d |", mark, count))
	}
	assumed := strings.Count(source, "[assumed]")
	wanted = append(wanted, fmt.Sprintf("%d are sourced and %d assumed", total-assumed, assumed))
	for _, m := range regexp.MustCompile(`"(hetzner-[a-z-]+)"`).FindAllStringSubmatch(source, -1) {
		wanted = append(wanted, "| `"+m[1]+"` |")
	}
	for _, m := range regexp.MustCompile(`era\w+ += day\((\d+), time\.(\w+), (\d+)\)`).FindAllStringSubmatch(source, -1) {
		wanted = append(wanted, "| "+must(time.Parse("2006 January 2", strings.Join(m[1:], " "))).Format(time.DateOnly)+" |")
	}
	for _, text := range wanted {
		if !strings.Contains(manual, text) {
			t.Errorf("docs/simulator-hetzner.md should say %q", text)
		}
	}
}
