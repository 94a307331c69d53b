package engine

import (
	"os"
	"os/exec"
	"os/signal"
	"strconv"
)

// killAsGroup makes the end of the command's context kill it with all that it started.
func killAsGroup(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}

// relaySignals only outlives the signals, which the console sends to the engine too.
func relaySignals(_ <-chan *os.Process, done <-chan struct{}) (finished <-chan struct{}) {
	signal.Notify(make(chan os.Signal, 1), StopSignals()...)
	return done
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
