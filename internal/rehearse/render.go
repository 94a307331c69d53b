package rehearse

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/settle/settle/internal/sim/web/page"
)

// Text is the report for a terminal.
func (r *Report) Text() string {
	d := r.digest()
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", d.Verdict, strings.Join(d.Facts, "\n"))
	if len(d.Rows) > 0 {
		text.WriteString("\n")
	}
	for _, row := range d.Rows {
		fmt.Fprintln(&text, strings.TrimSuffix(fmt.Sprintf("  %-14s  %s (%s)", row.Kind, row.What, row.Cause), " ()"))
	}
	for _, section := range d.Sections {
		fmt.Fprintf(&text, "\n%s:\n", section.Title)
		for _, item := range section.Items {
			fmt.Fprintf(&text, "  %s\n", strings.ReplaceAll(item, "\n", "\n    "))
		}
	}
	return text.String()
}

// Markdown is the report for a pull request.
func (r *Report) Markdown() string {
	d := r.digest()
	var text strings.Builder
	fmt.Fprintf(&text, "### Rehearsal\n\n**%s**\n\n%s\n", plain(d.Verdict), plain(strings.Join(d.Facts, " ")))
	if len(d.Rows) > 0 {
		text.WriteString("\n| Effect | What happens | Caused by |\n|---|---|---|\n")
	}
	for _, row := range d.Rows {
		fmt.Fprintf(&text, "| %s | %s | %s |\n", row.Kind, plain(row.What), plain(row.Cause))
	}
	for _, section := range d.Sections {
		fmt.Fprintf(&text, "\n**%s**\n\n", section.Title)
		for _, item := range section.Items {
			fmt.Fprintf(&text, "- %s\n", plain(item))
		}
	}
	return text.String()
}

var (
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]()|#!~$]")
	// A zero-width space keeps GitHub from making a link of an address or a mention.
	inertMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@&#8203;", "://",
		":&#8203;//", "www.", "www&#8203;.")
)

// plain keeps a text from being read as Markdown or HTML, on one line.
func plain(text string) string {
	return inertMarkup.Replace(markdownSyntax.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`))
}

//go:embed report.html
var reportTemplate string

// WriteHTML writes the report as one file that needs no other.
func (r *Report) WriteHTML(w io.Writer) error {
	return template.Must(page.Templates().Parse(reportTemplate)).ExecuteTemplate(w, "rehearsal", r.digest())
}
