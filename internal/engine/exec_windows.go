package engine

import (
	"os"
	"os/exec"
	"os/signal"
)

// Become runs a program in the place of this one, which Windows makes wait for it.
func Become(program string) error {
	signal.Ignore(StopSignals()...) // The console sends them to the program too.
	cmd := exec.Command(program)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
