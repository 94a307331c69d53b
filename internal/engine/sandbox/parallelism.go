package sandbox

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin"
)

// bearsCrowds reports whether a module is known to do well at a raised parallelism: it has no provisioner,
// and only the pure providers and those that this program serves.
func bearsCrowds(module *config.Module, binaries engine.Binaries) bool {
	for source := range sources(module) {
		if !isOwnBuild(binaries[source]) && source != config.Builtin && !standin.IsPure(source) {
			return false
		}
	}
	return len(provisioners(module)) == 0
}

// ParallelismFor returns the parallelism for a configuration that runs as it is, or 0 for the engine's own.
// The modules are the local ones of dir, with the root first.
func ParallelismFor(dir string, modules []*config.Module, session *engine.Session) uint {
	if len(modules) == 0 || runsRemotely(modules[0]) {
		return 0
	}
	downloaded, complete := downloadedModules(dir, session)
	unsuited := func(module *config.Module) bool { return !bearsCrowds(module, session.Wiring.Binaries) }
	if !complete || slices.ContainsFunc(slices.Concat(modules, downloaded), unsuited) {
		return 0
	}
	return engine.RaisedParallelism
}

// runsRemotely tells the backends that may refuse any other parallelism.
func runsRemotely(root *config.Module) bool {
	isRemote := func(backend *hcl.Block) bool { return backend.Labels[0] == "remote" }
	return slices.ContainsFunc(root.Blocks("terraform"), func(settings *hcl.Block) bool {
		return len(config.Blocks(settings.Body, "cloud")) > 0 ||
			slices.ContainsFunc(config.Blocks(settings.Body, "backend", "type"), isRemote)
	})
}

// downloadedModules loads the modules that init has recorded. With no record, the engine runs none.
func downloadedModules(dir string, session *engine.Session) (modules []*config.Module, complete bool) {
	inDir := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	data := inDir(cmp.Or(engine.Getenv(session.Env, "TF_DATA_DIR"), ".terraform"))
	content, err := os.ReadFile(moduleRecord(data))
	var record struct{ Modules []struct{ Dir string } }
	if err != nil || json.Unmarshal(content, &record) != nil {
		return nil, os.IsNotExist(err)
	}
	for _, recorded := range record.Modules {
		module, err := config.Load(inDir(recorded.Dir), recorded.Dir, session.Engine.Name)
		if err != nil {
			return nil, false
		}
		modules = append(modules, module)
	}
	return modules, true
}
