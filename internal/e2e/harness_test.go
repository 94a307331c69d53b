//go:build unix

package e2e

import (
	"bytes"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	// The binary is built from these, so a change to them must void cached results.
	_ "github.com/settle/settle/internal/cli"
	"github.com/settle/settle/internal/hcltext"
	_ "github.com/settle/settle/internal/providers"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/simtest"
)

const (
	repository = "../.."
	// fast keeps work asynchronous, and yet leaves the engine as the slowest part.
	fast = "200"
	// patience only bounds a test that has already gone wrong.
	patience = 5 * time.Minute
)

var (
	binary  string
	engines []engine.Engine
)

func TestMain(m *testing.M) {
	// Much of a run is waiting, so more fit than there are cores. A -parallel flag still wins.
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.NumCPU()+1))
	dir, err := os.MkdirTemp("", "e2e-")
	if err == nil {
		err = prepare(dir)
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func prepare(dir string) error {
	binary = filepath.Join(dir, "settle")
	if output, err := exec.Command("go", "build", "-o", binary, repository+"/cmd/settle").CombinedOutput(); err != nil {
		return fmt.Errorf("building settle: %w\n%s", err, output)
	}
	for path := range strings.SplitSeq(os.Getenv("SETTLE_TEST_ENGINES"), string(os.PathListSeparator)) {
		found, err := engine.Find(context.Background(), path, os.Stderr)
		if err != nil {
			return err
		}
		engines = append(engines, found)
	}
	return nil
}

func seeds() int {
	n, _ := strconv.Atoi(os.Getenv("SETTLE_TEST_SEEDS"))
	return max(n, 1)
}

func full() bool { return os.Getenv("SETTLE_TEST_FULL") != "" }

// some is the first item, or in a full run all.
func some[T any](items ...T) []T {
	if full() {
		return items
	}
	return items[:1]
}

func onEachEngine(t *testing.T, test func(*testing.T, *user)) {
	t.Parallel()
	for _, e := range some(engines...) {
		t.Run(e.String(), func(t *testing.T) {
			u := newUser(t)
			u.engine = e
			test(t, u)
		})
	}
}

// user has a home, a temporary folder and a working directory of their own.
type user struct {
	t               *testing.T
	engine          engine.Engine
	home, temp, dir string
	env             []string
}

// newUser also makes the test parallel.
func newUser(t *testing.T) *user {
	t.Parallel()
	// Short, because the engines put sockets here.
	temp, err := os.MkdirTemp("", "t")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	u := &user{t: t, engine: engines[0], home: t.TempDir(), temp: temp, dir: filepath.Join(t.TempDir(), "my work")}
	u.env = append(engine.Without(sandbox.Environment(), "TF_", "XDG_"), "HOME="+u.home, "TMPDIR="+temp,
		"CHECKPOINT_DISABLE=1", "TF_INPUT=0")
	// Hundreds of short processes share the cores; these settings halve their work.
	u.env = append(u.env, "GOGC=400", "GOMAXPROCS=1", "TF_DISABLE_PLUGIN_TLS=1")
	must(t, os.Mkdir(u.dir, 0o755))
	return u
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cloud starts a simulator that stands for the user's real cloud.
func (u *user) cloud(options ...simtest.Option) *simtest.Sim {
	sim := simtest.New(u.t, options...)
	u.env = append(u.env, sim.Environ()...)
	return sim
}

// write takes pairs of a path and its content.
func (u *user) write(pairs ...string) {
	u.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(u.dir, pairs[i])
		must(u.t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(u.t, os.WriteFile(path, []byte(pairs[i+1]), 0o644))
	}
}

func (u *user) read(name string) string {
	u.t.Helper()
	content, err := os.ReadFile(filepath.Join(u.dir, name))
	must(u.t, err)
	return string(content)
}

func (u *user) copyIn(dir string) {
	u.t.Helper()
	must(u.t, os.CopyFS(u.dir, os.DirFS(filepath.Join(repository, dir))))
}

// output can be read while a process writes it.
type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}

// process leads a process group, as a shell's job does.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
	ended          chan struct{}
}

func (u *user) start(program string, args ...string) *process {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	p := &process{t: u.t, cmd: exec.CommandContext(ctx, program, args...), ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = u.dir, u.env, &p.stdout, &p.stderr
	p.cmd.SysProcAttr, p.cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, 10*time.Second
	p.cmd.Cancel = func() error { return p.signalGroup(syscall.SIGTERM) }
	must(u.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // exits looks at the code.
		close(p.ended)
	}()
	u.t.Cleanup(func() { cancel(); <-p.ended })
	return p
}

func (p *process) signalGroup(signal syscall.Signal) error {
	return syscall.Kill(-p.cmd.Process.Pid, signal)
}

func (u *user) settle(args ...string) *process { return u.start(binary, args...) }

// installsFrom makes a folder the only place that the engine installs providers from.
func (u *user) installsFrom(mirror string) {
	settings := filepath.Join(u.home, "mirror.tfrc")
	content := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %s\n  }\n}\n",
		hcltext.Quote(mirror))
	must(u.t, os.WriteFile(settings, []byte(content), 0o600))
	u.env = append(u.env, "TF_CLI_CONFIG_FILE="+settings)
}

func (u *user) check(args ...string) *process {
	// No test asks a registry.
	if engine.Getenv(u.env, "TF_CLI_CONFIG_FILE") == "" {
		u.installsFrom(u.t.TempDir())
	}
	return u.settle(append([]string{"check", "--engine", u.engine.Path, "--speed", fast}, args...)...)
}

// run runs the engine through settle, with Settle's flags in one string.
func (u *user) run(flags string, args ...string) *process {
	return u.settle(append(strings.Fields("run "+flags+" --"), append([]string{u.engine.Path}, args...)...)...)
}

func (p *process) text() string { return p.stdout.String() + p.stderr.String() }

func (p *process) code() int {
	<-p.ended
	return p.cmd.ProcessState.ExitCode()
}

// exits waits for the end, and wants the output to match each pattern.
func (p *process) exits(code int, patterns ...string) *process {
	p.t.Helper()
	if got := p.code(); got != code {
		p.t.Fatalf("%q ended with %d, want %d:\n%s", p.cmd.Args, got, code, p.text())
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(p.text()) {
			p.t.Fatalf("the output of %q does not match %s:\n%s", p.cmd.Args, pattern, p.text())
		}
	}
	return p
}

// until waits for something that the process brings about.
func (p *process) until(what string, happened func() bool) {
	p.t.Helper()
	for !happened() {
		select {
		case <-p.ended:
			if !happened() {
				p.t.Fatalf("%q ended before %s:\n%s", p.cmd.Args, what, p.text())
			}
		case <-time.After(2 * time.Millisecond):
		}
	}
}

var simulatorURL = regexp.MustCompile(`dashboard at (http://\S+) `)

func (p *process) url() string {
	p.t.Helper()
	p.until("it printed an address", func() bool { return simulatorURL.MatchString(p.stderr.String()) })
	return simulatorURL.FindStringSubmatch(p.stderr.String())[1]
}

// tree describes every entry under dir, down to its bytes.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.ReadFile(path) // A directory has none.
		entries[strings.TrimPrefix(path, dir)] = fmt.Sprintf("%s %x", entry.Type(), sha256.Sum256(content))
		return nil
	}))
	return entries
}

const providers = `terraform {
  required_providers {
    hcloud = { source = "hetznercloud/hcloud", version = "~> 1.45" }
  }
}
`

func network(label, name string, more ...string) string {
	return fmt.Sprintf("resource \"hcloud_network\" %q {\n  name = %s\n  ip_range = \"10.0.0.0/16\"\n%s\n}\n",
		label, hcltext.Quote(name), strings.Join(more, "\n"))
}

func server(label string, more ...string) string {
	return fmt.Sprintf(
		"resource \"hcloud_server\" %q {\n  name = %[1]q\n  server_type = \"cx23\"\n  image = \"ubuntu-24.04\"\n  location = \"fsn1\"\n%s\n}\n",
		label,
		strings.Join(more, "\n"),
	)
}

// markup is a name that is code in HTML, XML and HCL.
const markup = `<img src=x onerror="document.title='hit'">]]>&amp;${file("x")}`
