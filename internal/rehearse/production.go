package rehearse

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
)

// copyProduction builds the twin from the live project or from a saved one.
func (r *rehearsal) copyProduction(ctx context.Context) error {
	source, err := r.source(ctx)
	if err != nil {
		return err
	}
	twin := &sandbox.Twin{Workspace: source.Workspace, Tokens: map[string]string{}}
	r.sandboxes.Twin = twin
	if err := r.putState(source); err != nil {
		return err
	}
	if r.From == "" {
		if source.Projects, twin.Credentials, err = r.survey(ctx, source.State); err != nil {
			return err
		}
	}
	if err := cmp.Or(r.load(source.Projects), r.refuseForeignState()); err != nil || r.Save == "" {
		return err
	}
	return source.save(r.Save)
}

// source has the state, and from a saved twin the projects too.
func (r *rehearsal) source(ctx context.Context) (source *production, err error) {
	source = &production{Format: twinFormat, Version: twinVersion, Workspace: sandbox.Workspace(r.Dir)}
	if r.From != "" {
		if source, err = readProduction(r.From); err != nil {
			return nil, err
		}
	}
	switch {
	case r.State != "":
		if source.State, err = os.ReadFile(r.State); err != nil {
			return nil, fmt.Errorf("--state: %w", err)
		}
	case r.From == "":
		r.Progress("Reading the state")
		source.State, err = sandbox.PullState(ctx, r.sandboxIn("state"))
	}
	// PowerShell writes a byte order mark.
	source.State = bytes.TrimSpace(bytes.TrimPrefix(source.State, []byte("\ufeff")))
	if len(source.State) == 0 || string(source.State) == "null" {
		source.State = nil
	}
	return source, err
}

func (r *rehearsal) putState(source *production) error {
	state, err := engine.ParseState(source.State)
	if err != nil {
		return fmt.Errorf("%w. Give a file as `state pull` prints it", err)
	}
	r.secrets.learn(state)
	var adopted []byte
	if source.State == nil {
		r.notModelled = append(r.notModelled, "there is no state, so all of the configuration is new")
	} else if adopted, err = standin.Adopt(state); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.stateFile()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(r.stateFile(), adopted, 0o600)
}

// load gives each project a token on the simulator. The first of each cloud has the one in the environment,
// which a provider block that is new in this change gets too.
func (r *rehearsal) load(projects []project) error {
	seen := map[string]bool{}
	for i, p := range projects {
		if p.Capture == nil {
			return fmt.Errorf("%s is cut short or damaged: write it again with --save", r.From)
		}
		token := web.Token
		if seen[p.Capture.Cloud] {
			token = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, "project ", i)))
		}
		seen[p.Capture.Cloud] = true
		for _, block := range p.Blocks {
			r.sandboxes.Twin.Tokens[block] = token
		}
		notModelled, err := r.server.Sim.Load(kernel.ProjectID(token), p.Capture.Cloud, p.Capture)
		if err != nil {
			return err
		}
		r.notModelled, r.gaps = append(r.notModelled, notModelled...), append(r.gaps, p.Capture.Gaps...)
	}
	return nil
}

// refuseForeignState spares a report in which everything would be created.
func (r *rehearsal) refuseForeignState() error {
	now, err := r.look()
	if err != nil {
		return err
	}
	in := now.inventory()
	for _, provider := range engine.Providers {
		instances := slices.DeleteFunc(now.State.Served(), func(i engine.Instance) bool {
			return !slices.Contains(provider.Sources(false), i.Source) || i.Text("name") == ""
		})
		isLive := func(i engine.Instance) bool { return in.managed[i.Address] != kernel.Ref{} }
		if len(instances) > 0 && !slices.ContainsFunc(instances, isLive) {
			advice := "Check the token, the workspace and the backend"
			if len(r.gaps) > 0 {
				advice += ", and whether they are among what could not be read:\n  " +
					strings.Join(abridged(r.gaps), "\n  ")
			}
			return errors.New("the state is of another project: none of its " + provider.Type + " objects, such as " +
				instances[0].Address + ", is in this one. " + advice)
		}
	}
	return nil
}
