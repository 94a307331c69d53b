package rehearse

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/settle/settle/internal/sim/kernel"
)

const (
	twinFormat  = "settle-twin"
	twinVersion = 1
	largestTwin = 1 << 30
)

// production is all that a twin is made of, and what --save writes. It holds no credential of a provider.
type production struct {
	Format    string    `json:"format"`
	Version   int       `json:"version"`
	Workspace string    `json:"workspace,omitempty"`
	Projects  []project `json:"projects"`
	// State is the file as the engine wrote it. It is null if there is none.
	State json.RawMessage `json:"state"`
}

// project is one Hetzner project or IONOS contract.
type project struct {
	// Blocks are the provider blocks that work in it. "" is the configuration with no block.
	Blocks  []string        `json:"blocks"`
	Capture *kernel.Capture `json:"capture"`
}

func readProduction(path string) (*production, error) {
	if info, err := os.Stat(path); err != nil || info.IsDir() || info.Size() > largestTwin {
		return nil, fmt.Errorf("--from %s is not a file of at most 1 GiB: give one that --save wrote", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// A newer version may have any shape, so the header is read on its own first.
	var header struct {
		Format  string
		Version int
	}
	saved := &production{}
	switch err := json.Unmarshal(content, &header); {
	case err == nil && header.Format == twinFormat && header.Version > twinVersion:
		return nil, fmt.Errorf("%s is from a newer Settle (format %d, and this one reads up to %d): upgrade Settle",
			path, header.Version, twinVersion)
	case err == nil && (header.Format != twinFormat || header.Version < 1):
		return nil, fmt.Errorf("%s is not a twin: give a file that --save wrote", path)
	case err != nil || json.Unmarshal(content, saved) != nil,
		saved.Workspace != "" && !filepath.IsLocal(saved.Workspace):
		return nil, fmt.Errorf("%s is cut short or damaged: write it again with --save", path)
	}
	return saved, nil
}

// save replaces the file whole, with a mode that suits the secrets of a state.
func (p *production) save(path string) error {
	content, err := json.Marshal(p)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".twin-")
	if err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	return err
}
