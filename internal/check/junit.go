package check

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string  `xml:"name,attr"`
	Time float64 `xml:"time,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
	// StandIns has a line for each.
	StandIns string `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    float64       `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

func newJUnitMessage(text string) *junitMessage {
	first, _, _ := strings.Cut(text, "\n")
	return &junitMessage{Message: first, Text: text}
}

// WriteJUnit writes a suite for each run, and a test for each phase.
func (r *Report) WriteJUnit(w io.Writer) error {
	var suites junitSuites
	for _, run := range r.Runs {
		suite := junitSuite{Name: run.Title, Time: run.Seconds}
		for _, phase := range run.Phases {
			test := junitCase{Name: phase.Name, Class: run.Title, Time: phase.Seconds}
			switch phase.Status {
			case Failed:
				var text strings.Builder
				for _, finding := range phase.Findings {
					fmt.Fprintln(&text, finding)
				}
				test.Failure = newJUnitMessage(text.String() + "Repeat with: " + run.Repeat)
			case Skipped:
				test.Skipped = &junitMessage{Message: phase.Note}
			}
			suite.Cases = append(suite.Cases, test)
		}
		if run.Error != "" {
			suite.Cases = append(suite.Cases,
				junitCase{Name: "set-up", Class: run.Title, Error: newJUnitMessage(run.Error)})
		}
		for _, standIn := range run.StandIns {
			suite.StandIns += fmt.Sprintf("stand-in (%s) %s\n", standIn.Kind, standIn)
		}
		for _, test := range suite.Cases {
			suite.count(test)
			suites.count(test)
		}
		suites.Suites = append(suites.Suites, suite)
	}
	content, err := xml.MarshalIndent(suites, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, content)
	}
	return err
}
