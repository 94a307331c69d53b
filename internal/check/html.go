package check

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/settle/settle/internal/sim/web/page"
)

//go:embed report.html
var reportTemplate string

// WriteHTML writes the findings, the drawing and the timeline as one file that needs no other.
func (r *Report) WriteHTML(w io.Writer) error {
	return template.Must(page.Templates().Parse(reportTemplate)).ExecuteTemplate(w, "report", r)
}
