package engine

import (
	"os"
	"os/signal"
	"syscall"
)

// StopSignals ask Settle to end: Ctrl-C, SIGTERM, and a closed terminal unless nohup rules
// that out. To listen for it then would undo nohup, for the engine too.
func StopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}
