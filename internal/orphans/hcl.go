package orphans

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/internal/tfkit"
)

// HCL is a file of import blocks, with the evidence and the doubts as comments. It
// is empty if nothing was found.
func (f Findings) HCL(runner engine.Engine) string {
	var parts []string
	if len(f.Certain) > 0 && !runner.AtLeast("1.5") {
		parts = append(parts, comment("%s reads no import blocks. Run `import ADDRESS ID` for each instead.", runner))
	}
	for _, match := range f.Certain {
		candidate := match.Candidates[0]
		parts = append(parts, evidence("", candidate)+hcltext.ImportBlock(match.Address, candidate.ImportID))
	}
	for _, match := range f.Doubtful {
		text := comment("Not chosen, ambiguous: %s: %s.", match.Address, match.Doubt)
		for _, candidate := range match.Candidates {
			text += comment("  Candidate with id %s", hcltext.Quote(candidate.ImportID)) + evidence("    ", candidate)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "\n")
}

func evidence(indent string, candidate tfkit.Candidate) string {
	text := comment("%sIn no state entry. As planned: %s.", indent, strings.Join(candidate.Equal, ", "))
	for _, difference := range candidate.Different {
		text += comment("%sDiffers: %s.", indent, difference)
	}
	return text
}

// comment is one line, whatever a live object's name holds.
func comment(format string, args ...any) string {
	return "# " + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...)) + "\n"
}
