package kernel

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/settle/settle/internal/sim/records"
)

// contents is the stored part of a simulator. Changing its JSON, or that of a [World],
// in a way that old data cannot follow needs a new [DataVersion].
type contents struct {
	Ahead      time.Duration                 `json:"ahead_ns"`
	Conditions Conditions                    `json:"conditions"`
	Projects   records.Map[string, *project] `json:"projects"`
}

// storedProject is the JSON of a project, with its worlds as W.
type storedProject[W any] struct {
	Access      Access `json:"access"`
	Random      []byte `json:"random"`
	FaultRandom []byte `json:"fault_random"`
	Worlds      W      `json:"worlds"`
	Assumed     []Ref  `json:"assumed,omitempty"`
}

// MarshalJSON writes what [Sim.restore] reads.
func (p *project) MarshalJSON() ([]byte, error) {
	stored := storedProject[json.Marshaler]{Access: p.access, Worlds: &p.Worlds, Assumed: sortedRefs(p.assumed)}
	stored.Random, _ = p.random.MarshalBinary() // A PCG always marshals.
	stored.FaultRandom, _ = p.faultRandom.MarshalBinary()
	return json.Marshal(stored)
}

// save returns once every change made so far is on disk.
func (s *Sim) save() error {
	if s.store == nil {
		return nil
	}
	s.mu.Lock()
	changes := s.changes
	s.mu.Unlock()
	return s.store.write(changes, s.collect)
}

func (s *Sim) collect(whole bool) ([]records.Record, uint64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if whole {
		s.journal = records.Follow(&s.kept)
	}
	changed, err := s.journal.Take()
	return changed, s.changes, err
}

func (s *Sim) snapshot() ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return json.Marshal(&s.kept)
}

// Export returns the contents as a [DataFile] of version 1, which holds them all in one text.
func (s *Sim) Export() ([]byte, error) {
	data, err := s.snapshot()
	if err != nil {
		return nil, err
	}
	file, err := json.Marshal(envelope{Format: dataFormat, Version: 1, SHA256: checksum(data), Data: data})
	return append(file, '\n'), err
}

// Fork returns a simulator in memory with a copy of this one's contents, and other options.
func (s *Sim) Fork(options Options) (*Sim, error) { return s.forkFrom(s.snapshot, options) }

// CheckStored saves as a write does, and names a record in which the data directory then differs from memory.
// It is for tests.
func (s *Sim) CheckStored() error {
	for {
		if before, err := s.Requests(), s.compareStored(); s.Requests() == before {
			return err
		}
	}
}

func (s *Sim) compareStored() error {
	if err := s.change(func() {}); err != nil {
		return err
	}
	var both [2][]records.Record
	for i, source := range []func() ([]byte, error){s.store.stored, s.snapshot} {
		fork, err := s.forkFrom(source, Options{})
		if err == nil {
			both[i], _, err = fork.collect(true)
		}
		if err != nil {
			return err
		}
		both[i] = append(both[i], records.Record{Path: "no more"})
	}
	for i, stored := range both[0] {
		if live := both[1][i]; stored.Path != live.Path || !bytes.Equal(stored.Data, live.Data) {
			return fmt.Errorf("the store has %s\nwhere memory has %s", stored, live)
		}
	}
	return nil
}

func (s *Sim) forkFrom(source func() ([]byte, error), options Options) (*Sim, error) {
	data, err := source()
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
	// Only a cloud can make its world, so the projects take a second step.
	saved := struct {
		*contents
		Projects map[string]storedProject[map[string]json.RawMessage] `json:"projects"`
	}{contents: &s.kept}
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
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
			world := cloud.NewWorld()
			if err := json.Unmarshal(data, world); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			p.Worlds.Set(name, world)
		}
	}
	return nil
}
