package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/check"
	"github.com/settle/settle/internal/lists"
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
		{
			flag:   "html",
			usage:  "write the findings, drawing and timeline to this `file`",
			render: (*check.Report).WriteHTML,
		},
	}
	for _, file := range *f {
		cmd.Flags().StringVar(&file.path, file.flag, "", file.usage)
	}
}

func (f reportFiles) probe() error {
	return errors.Join(lists.Each(f, func(file *reportFile) error { return probeFile(file.flag, file.path) })...)
}

// probeFile refuses, before the work, a path that could not be written after it.
func probeFile(flag, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("--%s %s is a directory: give a file", flag, path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("--%s: %w", flag, err)
	}
	return nil
}

func printJSON(report any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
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
