package realcloud

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"
)

var (
	only      = flag.String("only", "", "with SETTLE_TEST_REAL, run only the lives whose name matches this pattern")
	reportDir = flag.String("reports", ".", "with SETTLE_TEST_REAL, the directory for the reports")
)

// TestRealCloud spends money, if the environment asks for that.
func TestRealCloud(t *testing.T) {
	targets, err := Targets(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	if len(targets) == 0 {
		t.Skip("needs SETTLE_TEST_REAL=1 and a token: see docs/real-cloud.md")
	}
	if _, limited := t.Deadline(); limited || !testing.Verbose() {
		t.Fatal(
			"pass -v, which shows the cost in time, and -timeout 0, since a timeout would leave no time to sweep up")
	}
	options := Options{Progress: os.Stdout, Pause: 10 * time.Second, SweepLimit: 30 * time.Minute}
	if options.Only, err = regexp.Compile(*only); err != nil {
		t.Fatalf("-only: %v", err)
	}
	if info, err := os.Stat(*reportDir); err != nil || !info.IsDir() {
		t.Fatalf("-reports: %s is not a directory", *reportDir)
	}
	// Further signals are ignored, and so is a reader of the output that the first one ended.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(ctx, func() { fmt.Println("Interrupted. Sweeping up, which may take minutes.") })()

	ran := 0
	for _, target := range targets {
		report, err := Run(ctx, t, target, options)
		if report != nil {
			ran += len(report.Passed) + len(report.Failed)
			save(t, report)
		}
		if err != nil {
			t.Fatalf("%s: %v", target.Provider, err)
		}
	}
	if ran == 0 {
		t.Errorf("no life that suits a real cloud matches -only %q", *only)
	}
}

func save(t *testing.T, report *Report) {
	path, _ := filepath.Abs(filepath.Join(*reportDir, "real-"+report.Provider+".md")) // The directory was just found.
	if err := os.WriteFile(path, []byte(report.Markdown()), 0o600); err != nil {
		t.Errorf("%v\n%s", err, report.Markdown())
	}
	fmt.Printf("%d passed, and the answers differ in %d ways: see %s\n", len(report.Passed),
		len(report.Differences), path)
	if len(report.Failed) > 0 {
		t.Errorf("%s: %d failed", report.Provider, len(report.Failed))
	}
}
