package standin

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/hcltext"
)

// installLimit is how long the engine gets for one provider.
const installLimit = 5 * time.Minute

// Installer has the engine install other providers, each in a folder of its own where no
// configuration runs, to learn their schemas. It is safe for concurrent use.
type Installer struct {
	// Dir keeps what was installed.
	Dir string

	attempts sync.Map
}

// installed is a real provider.
type installed struct {
	schema  *tfjson.ProviderSchema
	program string
}

// order says what to install.
type order struct {
	session           engine.Session
	address, versions string
	// lock is the content of the user's lock file, and dirs are folders to look in before the usual places.
	lock []byte
	dirs []string
}

// install returns nil if the engine cannot install the provider.
func (i *Installer) install(ctx context.Context, o order) *installed {
	digest := sha256.Sum256(fmt.Appendln(nil, o.session.Engine.Name, o.address, o.versions, o.lock))
	name := fmt.Sprintf("%x", digest)[:16]
	o.session.Dir = filepath.Join(i.Dir, name)
	attempt, _ := i.attempts.LoadOrStore(name, sync.OnceValue(func() *installed {
		if real := o.read(); real != nil {
			return real
		}
		ctx, cancel := context.WithTimeout(ctx, installLimit)
		defer cancel()
		// Whatever went wrong, the schema can still be inferred.
		if err := o.fetch(ctx); err != nil {
			return nil
		}
		return o.read()
	}))
	return attempt.(func() *installed)()
}

func (o order) schemaFile() string { return filepath.Join(o.session.Dir, "schema.json") }

func (o order) fetch(ctx context.Context) error {
	versions := ""
	if o.versions != "" {
		versions = ", version = " + hcltext.Quote(o.versions)
	}
	requirement := fmt.Sprintf(
		"terraform {\n  required_providers {\n    wanted = { source = %s%s }\n  }\n}\n",
		hcltext.Quote(o.address),
		versions,
	)
	if err := os.MkdirAll(o.session.Dir, 0o700); err != nil {
		return err
	}
	for name, content := range map[string][]byte{"main.tf": []byte(requirement), ".terraform.lock.hcl": o.lock} {
		if err := os.WriteFile(filepath.Join(o.session.Dir, name), content, 0o600); err != nil {
			return err
		}
	}
	o.session.Env = append(engine.Without(o.session.Env, "TF_DATA_DIR="), "TF_REGISTRY_DISCOVERY_RETRY=0")
	if err := o.initialise(ctx); err != nil {
		return err
	}
	schema, err := o.session.Output(ctx, "providers", "schema", "-json")
	if err != nil {
		return err
	}
	return os.WriteFile(o.schemaFile(), schema, 0o600)
}

func (o order) initialise(ctx context.Context) error {
	args := []string{"init", "-no-color", "-backend=false"}
	for _, dir := range o.dirs {
		if _, err := o.session.Output(ctx, append(slices.Clip(args), "-plugin-dir="+dir)...); err == nil {
			return nil
		}
	}
	_, err := o.session.Output(ctx, args...)
	return err
}

// read returns what the folder holds, or nil.
func (o order) read() *installed {
	content, _ := os.ReadFile(o.schemaFile()) // Before the first fetch there is none.
	var schemas tfjson.ProviderSchemas
	if json.Unmarshal(content, &schemas) != nil {
		return nil
	}
	for address, schema := range schemas.Schemas {
		folder := filepath.Join(o.session.Dir, ".terraform", "providers", filepath.FromSlash(address))
		programs, _ := filepath.Glob(filepath.Join(folder, "*", "*", engine.ProgramOf(address)+"*"))
		if len(programs) > 0 && strings.EqualFold(path.Base(address), path.Base(o.address)) {
			return &installed{schema, programs[0]}
		}
	}
	return nil
}
