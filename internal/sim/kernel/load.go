package kernel

import (
	"encoding/json"
	"fmt"
	"slices"
)

// CaptureVersion is the format of a [Capture].
const CaptureVersion = 1

// Capture is what an API answered about a whole project.
type Capture struct {
	Version int `json:"version"`
	// Cloud is the [Cloud.Name].
	Cloud string `json:"cloud"`
	// Lists holds the items of each collection by its path, all pages joined.
	Lists map[string][]json.RawMessage `json:"lists"`
	// Answers holds what is no collection, by its path.
	Answers map[string]json.RawMessage `json:"answers,omitempty"`
	// Gaps tell people what could not be read.
	Gaps []string `json:"gaps,omitempty"`
}

// Loader is an empty [World] that can become the twin of a live project.
type Loader interface {
	// Load takes over all that it can, and names the rest.
	Load(env *Env, capture *Capture) (notModelled []string)
}

// Load replaces what a project holds in one cloud by the objects of a capture, with their own ids and
// addresses. That is no event. It returns sentences on what the twin lacks.
func (s *Sim) Load(projectID, cloudName string, capture *Capture) (notModelled []string, err error) {
	cloud := s.cloudNamed(cloudName)
	switch {
	case cloud == nil:
		return nil, fmt.Errorf("the simulator has no cloud %q", cloudName)
	case capture != nil && capture.Version > CaptureVersion:
		return nil, fmt.Errorf(
			"the capture is from a newer Settle (format %d, this one reads up to %d): upgrade Settle",
			capture.Version, CaptureVersion)
	case capture == nil || capture.Version < 1 || capture.Lists == nil:
		return nil, fmt.Errorf("the capture of %s is empty or damaged: take it again", cloudName)
	case capture.Cloud != cloudName:
		return nil, fmt.Errorf("the capture is of %q, not of %q", capture.Cloud, cloudName)
	}
	world := cloud.NewWorld()
	loader, loads := world.(Loader)
	if !loads {
		return nil, fmt.Errorf("the cloud %q cannot load a capture", cloudName)
	}
	err = s.change(func() {
		p := s.project(projectID)
		notModelled = slices.Concat(capture.Gaps, loader.Load(s.env(p), capture))
		p.Worlds.Set(cloudName, world)
		delete(p.observers, cloudName)
	})
	return notModelled, err
}

// cloudNamed is nil for an unknown name.
func (s *Sim) cloudNamed(name string) Cloud {
	for _, cloud := range s.clouds {
		if cloud.Name() == name {
			return cloud
		}
	}
	return nil
}
