package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/check"
)

// reportFiles are the files that check writes for CI.
type reportFiles []*reportFile

type reportFile struct {
	flag, usage, path string
	render            func(*check.Report, io.Writer) error
}

func (f *reportFiles) register(cmd *cobra.Command) {
	*f = reportFiles{
		{flag: "junit", usage: "write a JUnit report to this `file`", render: (*check.Report).WriteJUnit},
		{flag: "html", usage: "write the findings, drawing and timeline to this `file`", render: (*check.Report).WriteHTML},
	}
	for _, file := range *f {
		cmd.Flags().StringVar(&file.path, file.flag, "", file.usage)
	}
}

// probe refuses, before the work, a path that could not be written after it.
func (f reportFiles) probe() error {
	for _, file := range f {
		if file.path == "" {
			continue
		}
		if info, err := os.Stat(file.path); err == nil && info.IsDir() {
			return fmt.Errorf("--%s %s is a directory: give a file", file.flag, file.path)
		}
		if err := os.MkdirAll(filepath.Dir(file.path), 0o755); err != nil {
			return fmt.Errorf("--%s: %w", file.flag, err)
		}
	}
	return nil
}

func (f reportFiles) write(report *check.Report) error {
	for _, file := range f {
		if file.path == "" {
			continue
		}
		var content bytes.Buffer
		err := file.render(report, &content)
		if err == nil {
			err = os.WriteFile(file.path, content.Bytes(), 0o644)
		}
		if err != nil {
			return fmt.Errorf("--%s: %w", file.flag, err)
		}
	}
	return nil
}
