package kernel

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/settle/settle/internal/sim/records"
)

// Sim serves a set of clouds. It is safe for concurrent use.
type Sim struct {
	clouds []Cloud
	store  *store

	mu      sync.Mutex
	options Options
	kept    contents
	// journal is nil if there is no store.
	journal *records.Journal
	trace   trace
	events  eventLog
	// changes counts the writes, and the looks at a project that made effects happen.
	changes uint64
}

// project is what one token owns.
type project struct {
	id     string
	access Access
	Worlds records.Map[string, World] `json:"worlds"`
	// assumed are the objects that [Sim.Assume] made.
	assumed map[Ref]bool
	// observers make the events of each world.
	observers map[string]*observer
	// Faults draw from a stream of their own, so that switching them on does not
	// change the durations and ids of the same seed.
	random, faultRandom *rand.PCG
}

// New starts a simulator, with the contents of options.DataDir if there are any.
func New(options Options, clouds ...Cloud) (*Sim, error) {
	if err := options.Faults.Validate(); err != nil {
		return nil, err
	}
	sim := &Sim{clouds: clouds, options: options}
	if options.DataDir == "" {
		return sim, nil
	}
	var err error
	if sim.store, err = openStore(options.DataDir, sim.restore); err != nil {
		return nil, err
	}
	// The first write is a whole one, which also migrates and compacts. No request should wait for it.
	if err := sim.change(func() {}); err != nil {
		_ = sim.store.close() // The failed save matters more.
		return nil, err
	}
	return sim, nil
}

// Close saves the data and releases its directory.
func (s *Sim) Close() error {
	if s.store == nil {
		return nil
	}
	// Reads have moved the rate buckets and the randomness on.
	if err := s.change(func() {}); err != nil {
		_ = s.store.close() // The failed save matters more.
		return err
	}
	return s.store.close()
}

// ProjectID names the project of a token without revealing the token.
func ProjectID(token string) string {
	return Digest(strings.TrimSpace(token), 8)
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
	return s.change(func() { s.kept.Ahead += min(max(d, 0), math.MaxInt64-s.kept.Ahead) })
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

// SetAccess makes a project's token read-only or invalid, or restores it.
func (s *Sim) SetAccess(projectID string, access Access) error {
	return s.change(func() { s.project(projectID).access = access })
}

// Reset empties the given projects, or with no argument all projects, the
// conditions, the trace and the events.
func (s *Sim) Reset(projectIDs ...string) error {
	return s.change(func() {
		if len(projectIDs) == 0 {
			projectIDs = s.kept.Projects.Keys()
			s.kept.Conditions, s.trace.entries, s.events.entries = Conditions{}, nil, nil
		}
		for _, id := range projectIDs {
			s.kept.Projects.Delete(id)
		}
	})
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

// change returns once what apply did is on disk.
func (s *Sim) change(apply func()) error {
	func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.changes++
		apply()
	}()
	return s.save()
}

// advanceAll runs what is due in every project.
func (s *Sim) advanceAll() {
	for _, id := range s.kept.Projects.Keys() {
		p := s.kept.Projects.Get(id)
		for _, cloud := range s.clouds {
			if world := p.Worlds.Get(cloud.Name()); world != nil {
				env := s.env(p)
				s.watch(p, cloud.Name(), env)
				if world.Advance(env); env.happened {
					s.changes++
				}
			}
		}
	}
}

func (s *Sim) now() time.Time { return time.Now().Add(s.kept.Ahead).UTC() }

func (s *Sim) env(p *project) *Env {
	return &Env{
		Now:        s.now(),
		Rand:       rand.New(p.random),
		Conditions: s.kept.Conditions,
		options:    &s.options,
		journal:    s.journal,
		assumed:    p.assumed,
		faultRand:  rand.New(p.faultRandom),
	}
}

func (s *Sim) project(id string) *project {
	if !s.kept.Projects.Has(id) {
		sum := sha256.Sum256([]byte(id))
		s.kept.Projects.Set(id, &project{
			id:          id,
			observers:   map[string]*observer{},
			access:      AccessFull,
			assumed:     map[Ref]bool{},
			random:      rand.NewPCG(s.options.Seed, binary.BigEndian.Uint64(sum[:8])),
			faultRandom: rand.NewPCG(s.options.Seed, binary.BigEndian.Uint64(sum[8:16])),
		})
	}
	return s.kept.Projects.Get(id)
}
