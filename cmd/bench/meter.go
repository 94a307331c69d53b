package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/engine"
)

// The engine starts the providers, so only it could tell their peak memory. The bench
// therefore stands in between: meterVariable names a folder with the real providers,
// where each process leaves its peak.
const (
	meterVariable = "BENCH_METER"
	peakPrefix    = "peak-"
)

func installMeter(dir string, binaries engine.Binaries) (engine.Binaries, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	metered := engine.Binaries{}
	for _, provider := range engine.Providers {
		if program := binaries[provider.Official()]; program != "" {
			metered[provider.Official()] = self
			err = errors.Join(err,
				engine.LinkProgram(program, filepath.Join(dir, engine.Executable(provider.Program()))))
		}
	}
	return metered, err
}

func meter(dir string) error {
	cmd := exec.Command(filepath.Join(dir, filepath.Base(os.Args[0])), os.Args[1:]...)
	cmd.Env = engine.Without(os.Environ(), meterVariable+"=")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, fmt.Sprint(peakPrefix, peakBytes(cmd.ProcessState))), nil, 0o600)
}

// takePeak is the most that one provider process has held since the last call.
func takePeak(dir string) int64 {
	var peak int64
	entries, _ := os.ReadDir(dir) // With no reading, the report shows none.
	for _, entry := range entries {
		if text, found := strings.CutPrefix(entry.Name(), peakPrefix); found {
			bytes, _ := strconv.ParseInt(text, 10, 64)
			peak = max(peak, bytes)
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	return peak
}
