package engine

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// pipeGrace is how long a process that the engine left behind may hold its output open.
const pipeGrace = 2 * time.Second

// Session runs an engine's commands in one directory.
type Session struct {
	Engine Engine
	Wiring *Wiring
	Dir    string
	Env    []string
	// Parallelism is for the commands that name none. 0 leaves it to the engine.
	Parallelism uint
	// Watch, if set, sees each line of a command's -json output as it comes.
	Watch func(Event)
}

func (s *Session) command(ctx context.Context, args, env []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.Engine.Path, s.withParallelism(args, env)...)
	cmd.Dir = s.Dir
	cmd.Env = s.Wiring.Env(env, ParseArgs(args).Command)
	return cmd
}

// unattended prepares a command that is killed, with its providers, when ctx ends.
func (s *Session) unattended(ctx context.Context, args []string) *exec.Cmd {
	cmd := s.command(ctx, args, Without(s.Env, "TF_CLI_ARGS"))
	cmd.Env = append(cmd.Env, "TF_IN_AUTOMATION=1", "TF_INPUT=0", "CHECKPOINT_DISABLE=1")
	cmd.WaitDelay = pipeGrace
	killAsGroup(cmd)
	return cmd
}

// Failure is a command that ended with an error.
type Failure struct {
	Command string
	Output  string
}

func (f *Failure) Error() string { return fmt.Sprintf("`%s` failed:\n%s", f.Command, f.Output) }

// Output runs a command and returns what it printed on stdout. If it fails, the
// error is a [*Failure].
func (s *Session) Output(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := s.unattended(ctx, args)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	code, err := finish(ctx, cmd, cmd.Run())
	if err == nil && code != 0 {
		if stderr.Len() == 0 {
			stderr = stdout
		}
		err = &Failure{Command: args[0], Output: strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), err
}

// Stream runs plan, apply or destroy with -json. A command that ran and failed is
// no error: its result says so.
func (s *Session) Stream(ctx context.Context, command string, args ...string) (*Result, error) {
	var stderr bytes.Buffer
	cmd := s.unattended(ctx, slices.Concat([]string{command, "-json", "-no-color"}, args))
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	result := &Result{}
	for lines := bufio.NewReader(stdout); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		if event := result.add(line); s.Watch != nil {
			s.Watch(event)
		}
	}
	code, err := finish(ctx, cmd, cmd.Wait())
	if err != nil {
		return nil, err
	}
	result.end(code, stderr.String())
	return result, nil
}

// Attached runs a command on Settle's own terminal and returns its exit code. From
// then on, signals no longer end Settle, which is left to clean up.
func (s *Session) Attached(args []string) (int, error) {
	cmd := s.command(context.Background(), args, s.Env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	started, done := make(chan *os.Process, 1), make(chan struct{})
	relayed := relaySignals(started, done)
	err := cmd.Start()
	if started <- cmd.Process; err == nil {
		err = cmd.Wait()
	}
	close(done)
	<-relayed
	return finish(context.Background(), cmd, err)
}

func finish(ctx context.Context, cmd *exec.Cmd, err error) (int, error) {
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case cmd.ProcessState == nil:
		return 0, fmt.Errorf("starting the engine: %w", err)
	default:
		return exitCode(cmd.ProcessState), nil
	}
}
