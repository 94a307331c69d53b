//go:build unix

package engine

import (
	"os"
	"syscall"
)

// Become runs a program in the place of this one.
func Become(program string) error { return syscall.Exec(program, []string{program}, os.Environ()) }
