//go:build unix

package engine

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// groupSignalDelay is how long the witness gets to die of a signal that Settle has seen.
const groupSignalDelay = 200 * time.Millisecond

// killAsGroup makes the end of the command's context kill it with all that it started.
func killAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// relaySignals lets the engine get each signal exactly once, until done is closed: a
// second one would make it quit without saving its state. A signal to the process
// group, such as Ctrl-C, reaches the engine by itself, and one to Settle alone does
// not. An idle process in the same group tells the two apart by dying or not.
func relaySignals(started <-chan *os.Process, done <-chan struct{}) (finished <-chan struct{}) {
	signals, over := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, StopSignals()...)
	died, dismiss := startWitness()
	go func() {
		defer close(over)
		defer func() { dismiss() }()
		engine := <-started
		for engine != nil {
			select {
			case <-done:
				return
			case received := <-signals:
				select {
				case <-died:
					dismiss()
					died, dismiss = startWitness()
				case <-time.After(groupSignalDelay):
					_ = engine.Signal(received) // It may have ended.
				}
			}
		}
	}()
	return over
}

// startWitness returns a nil channel if there is no witness, so every signal is passed on.
func startWitness() (died <-chan struct{}, dismiss func()) {
	witness := exec.Command("/bin/sh", "-c", "read line")
	input, err := witness.StdinPipe()
	if err != nil || witness.Start() != nil {
		return nil, func() {}
	}
	ended := make(chan struct{})
	go func() {
		_ = witness.Wait() // Only its end matters.
		close(ended)
	}()
	return ended, func() {
		_ = input.Close()
		<-ended
	}
}

// exitCode follows the shells: 128 plus the signal that killed the process.
func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
