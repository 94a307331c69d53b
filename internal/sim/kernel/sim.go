package kernel

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

// Sim serves a set of clouds. It is safe for concurrent use.
type Sim struct {
	clouds []Cloud
	store  *store

	mu         sync.Mutex
	options    Options
	conditions Conditions
	ahead      time.Duration
	projects   map[string]*project
	trace      trace
}

// project is what one token owns.
type project struct {
	access Access
	worlds map[string]World
	// Faults draw from a stream of their own, so that switching them on does not
	// change the durations and ids of the same seed.
	random, faultRandom *rand.PCG
}

// Project is a snapshot of one project.
type Project struct {
	ID     string          `json:"id"`
	Access Access          `json:"access"`
	Clouds map[string]View `json:"clouds"`
}

// Objects lists all that the projects hold.
func Objects(projects []Project) []Object {
	var objects []Object
	for _, project := range projects {
		for _, cloud := range slices.Sorted(maps.Keys(project.Clouds)) {
			objects = append(objects, project.Clouds[cloud].Objects...)
		}
	}
	return objects
}

// New starts a simulator, with the contents of options.DataDir if there are any.
func New(options Options, clouds ...Cloud) (*Sim, error) {
	if err := options.Faults.Validate(); err != nil {
		return nil, err
	}
	sim := &Sim{clouds: clouds, options: options, projects: map[string]*project{}}
	if options.DataDir == "" {
		return sim, nil
	}
	store, saved, err := openStore(options.DataDir)
	if err != nil {
		return nil, err
	}
	if err := sim.restore(saved); err != nil {
		_ = store.close() // The reason for refusing the data matters more.
		return nil, store.damaged(err)
	}
	sim.store = store
	return sim, nil
}

// Close saves the data and releases its directory.
func (s *Sim) Close() error {
	if s.store == nil {
		return nil
	}
	if err := s.save(); err != nil {
		_ = s.store.close() // The failed save matters more.
		return err
	}
	return s.store.close()
}

// ProjectID names the project of a token without revealing the token.
func ProjectID(token string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(token)))
	return hex.EncodeToString(sum[:8])
}

// Options returns the options in force.
func (s *Sim) Options() Options {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.options
}

// Now is the simulator's time: the wall clock plus every [Sim.Advance].
func (s *Sim) Now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now()
}

// Advance moves the simulator's clock forward.
func (s *Sim) Advance(d time.Duration) error {
	return s.change(func() { s.ahead += max(d, 0) })
}

// SetFaults replaces the fault rates.
func (s *Sim) SetFaults(faults Faults) error {
	if err := faults.Validate(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.options.Faults = faults
	return nil
}

// Conditions returns a copy of the conditions in force.
func (s *Sim) Conditions() Conditions {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conditions.clone()
}

// SetConditions replaces the conditions.
func (s *Sim) SetConditions(conditions Conditions) error {
	return s.change(func() {
		// What was due under the old conditions happens under them.
		for _, p := range s.projects {
			for _, cloud := range s.clouds {
				if world := p.worlds[cloud.Name()]; world != nil {
					world.Advance(s.env(p))
				}
			}
		}
		s.conditions = conditions.clone()
	})
}

// SetAccess makes a project's token read-only or invalid, or restores it.
func (s *Sim) SetAccess(projectID string, access Access) error {
	return s.change(func() { s.project(projectID).access = access })
}

// Reset empties the given projects, or with no argument all projects, the
// conditions and the trace.
func (s *Sim) Reset(projectIDs ...string) error {
	return s.change(func() {
		for _, id := range projectIDs {
			delete(s.projects, id)
		}
		if len(projectIDs) == 0 {
			clear(s.projects)
			s.conditions, s.trace.entries = Conditions{}, nil
		}
	})
}

// Projects describes every project, in the order of their ids.
func (s *Sim) Projects() []Project {
	s.mu.Lock()
	defer s.mu.Unlock()
	views := make([]Project, 0, len(s.projects))
	for _, id := range slices.Sorted(maps.Keys(s.projects)) {
		p := s.projects[id]
		view := Project{ID: id, Access: p.access, Clouds: map[string]View{}}
		for _, cloud := range s.clouds {
			if world := p.worlds[cloud.Name()]; world != nil {
				env := s.env(p)
				world.Advance(env)
				view.Clouds[cloud.Name()] = world.View(env)
			}
		}
		views = append(views, view)
	}
	return views
}

// Requests is how many requests have arrived, and so the last [Entry.Seq].
func (s *Sim) Requests() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.trace.count
}

// Trace returns the kept requests that came after the one numbered seq.
func (s *Sim) Trace(seq uint64) []Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.trace.after(seq)
}

func (s *Sim) change(apply func()) error {
	s.mu.Lock()
	apply()
	s.mu.Unlock()
	return s.save()
}

func (s *Sim) now() time.Time { return time.Now().Add(s.ahead).UTC() }

func (s *Sim) env(p *project) *Env {
	return &Env{
		Now:        s.now(),
		Rand:       rand.New(p.random),
		Conditions: s.conditions,
		options:    &s.options,
		faultRand:  rand.New(p.faultRandom),
	}
}

func (s *Sim) project(id string) *project {
	if s.projects[id] == nil {
		sum := sha256.Sum256([]byte(id))
		s.projects[id] = &project{
			access:      AccessFull,
			worlds:      map[string]World{},
			random:      rand.NewPCG(s.options.Seed, binary.BigEndian.Uint64(sum[:8])),
			faultRandom: rand.NewPCG(s.options.Seed, binary.BigEndian.Uint64(sum[8:16])),
		}
	}
	return s.projects[id]
}

func (c Conditions) clone() Conditions {
	return Conditions{
		Quotas:     maps.Clone(c.Quotas),
		OutOfStock: slices.Clone(c.OutOfStock),
		Offered:    slices.Clone(c.Offered),
		Stalled:    slices.Clone(c.Stalled),
		Switches:   maps.Clone(c.Switches),
	}
}
