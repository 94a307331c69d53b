package tfkit

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Order is when the engine deletes an object, compared with the updates of what depended on it.
type Order int

// The orders. An object is deleted last if it has create_before_destroy.
const (
	OrderUnknown Order = iota
	DeletedFirst
	DeletedLast
)

// readingState keeps the plans of many deletions from each holding the whole state at once.
var readingState sync.Mutex

// DeleteOrder finds an object in the engine's state by some of its attributes. The protocol does
// not tell a provider of create_before_destroy, so it is known only with a state in a local file.
func (e Environment) DeleteOrder(typeName string, object Object, by ...string) Order {
	readingState.Lock()
	defer readingState.Unlock()
	var state struct {
		Resources []struct {
			Mode, Type string
			Instances  []struct {
				Attributes          map[string]any
				CreateBeforeDestroy bool `json:"create_before_destroy"`
			}
		}
	}
	if e.overridesPlan() || !readJSON(e.localState(), &state) {
		return OrderUnknown
	}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			differs := func(name string) bool { return instance.Attributes[name] != object.String(name) }
			switch {
			case resource.Mode != "managed" || resource.Type != typeName || slices.ContainsFunc(by, differs):
			case instance.CreateBeforeDestroy:
				return DeletedLast
			default:
				return DeletedFirst
			}
		}
	}
	return OrderUnknown
}

// overridesPlan reports whether the engine may use another state, or replace what a provider plans to update.
func (e Environment) overridesPlan() bool {
	if e.EngineArgs == nil {
		return false
	}
	args, err := e.EngineArgs()
	return err != nil || slices.ContainsFunc(args, func(arg string) bool {
		flag := strings.TrimLeft(arg, "-")
		return flag != arg && (strings.HasPrefix(flag, "replace") || strings.HasPrefix(flag, "state"))
	})
}

// localState is the path of the state file, or "" with another backend. A provider runs in the engine's directory.
func (e Environment) localState() string {
	var initialised struct {
		Backend struct {
			Type   string
			Config struct {
				Path         string
				WorkspaceDir string `json:"workspace_dir"`
			}
		}
	}
	data := cmp.Or(e.Getenv("TF_DATA_DIR"), ".terraform")
	readJSON(filepath.Join(data, "terraform.tfstate"), &initialised)
	selected, _ := os.ReadFile(filepath.Join(data, "environment")) // With no file, it is the default.
	workspace := cmp.Or(e.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
	switch backend := initialised.Backend; {
	case backend.Type != "" && backend.Type != "local":
		return ""
	case workspace == "default":
		return cmp.Or(backend.Config.Path, "terraform.tfstate")
	default:
		return filepath.Join(cmp.Or(backend.Config.WorkspaceDir, "terraform.tfstate.d"), workspace, "terraform.tfstate")
	}
}

func readJSON(path string, into any) bool {
	content, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(content, into) == nil
}
