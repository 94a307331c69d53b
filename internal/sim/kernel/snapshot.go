package kernel

import (
	"encoding/json"
	"fmt"
	"time"
)

// snapshot is the stored form of a simulator. Changing it, or the JSON of a
// [World], in a way that old data cannot follow needs a new [DataVersion].
type snapshot struct {
	Ahead      time.Duration              `json:"ahead_ns"`
	Conditions Conditions                 `json:"conditions"`
	Projects   map[string]projectSnapshot `json:"projects"`
}

type projectSnapshot struct {
	Access      Access                     `json:"access"`
	Random      []byte                     `json:"random"`
	FaultRandom []byte                     `json:"fault_random"`
	Worlds      map[string]json.RawMessage `json:"worlds"`
	Assumed     []Ref                      `json:"assumed,omitempty"`
}

// save returns once every change made so far is on disk.
func (s *Sim) save() error {
	if s.store == nil {
		return nil
	}
	s.mu.Lock()
	changes := s.changes
	s.mu.Unlock()
	return s.store.write(changes, s.snapshot)
}

// snapshot returns the stored form, and how many changes it holds.
func (s *Sim) snapshot() (data []byte, changes uint64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved := snapshot{Ahead: s.ahead, Conditions: s.conditions, Projects: map[string]projectSnapshot{}}
	for id, p := range s.projects {
		stored := projectSnapshot{
			Access: p.access, Worlds: map[string]json.RawMessage{}, Assumed: sortedRefs(p.assumed),
		}
		stored.Random, _ = p.random.MarshalBinary() // A PCG always marshals.
		stored.FaultRandom, _ = p.faultRandom.MarshalBinary()
		for name, world := range p.worlds {
			data, err := json.Marshal(world)
			if err != nil {
				return nil, 0, fmt.Errorf("encoding %s: %w", name, err)
			}
			stored.Worlds[name] = data
		}
		saved.Projects[id] = stored
	}
	data, err = json.Marshal(saved)
	return data, s.changes, err
}

// Fork returns a simulator in memory with a copy of this one's contents, and other options.
func (s *Sim) Fork(options Options) (*Sim, error) {
	data, _, err := s.snapshot()
	if err != nil {
		return nil, err
	}
	options.DataDir = ""
	fork, err := New(options, s.clouds...)
	if err != nil {
		return nil, err
	}
	return fork, fork.restore(data)
}

func (s *Sim) restore(data []byte) error {
	if data == nil {
		return nil
	}
	var saved snapshot
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	s.ahead, s.conditions = saved.Ahead, saved.Conditions
	for id, stored := range saved.Projects {
		p := s.project(id)
		p.access = stored.Access
		for _, object := range stored.Assumed {
			p.assumed[object] = true
		}
		if err := p.random.UnmarshalBinary(stored.Random); err != nil {
			return err
		}
		if err := p.faultRandom.UnmarshalBinary(stored.FaultRandom); err != nil {
			return err
		}
		for name, data := range stored.Worlds {
			cloud := s.cloudNamed(name)
			if cloud == nil {
				return fmt.Errorf("it holds the unknown cloud %q", name)
			}
			p.worlds[name] = cloud.NewWorld()
			if err := json.Unmarshal(data, p.worlds[name]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}
