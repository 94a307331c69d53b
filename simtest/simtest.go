// Package simtest starts a simulator of the Hetzner and IONOS clouds inside a Go test.
//
//	sim := simtest.New(t)
//	client := hcloud.NewClient(hcloud.WithEndpoint(sim.HcloudEndpoint), hcloud.WithToken(sim.Token))
//
// By default work finishes within its own answer. With [Speed] it takes time, as in the
// real clouds, and [Sim.Advance] skips that time.
package simtest

import (
	"testing"
	"time"

	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
)

type (
	// Faults holds the probability of each kind of fault.
	Faults = kernel.Faults
	// Conditions are quotas, stock and other circumstances.
	Conditions = kernel.Conditions
	// Request is one entry of the trace.
	Request = kernel.Entry
	// Object is one thing in a cloud.
	Object = kernel.Object
	// Event is one thing that happened to an object.
	Event = kernel.Event
)

// Sim is a simulator that listens on loopback. It is safe for concurrent use.
type Sim struct {
	// URL is where the dashboard and the control routes are.
	URL string
	// HcloudEndpoint and HetznerEndpoint are for hcloud-go, and IonosEndpoint for the IONOS SDK.
	HcloudEndpoint, HetznerEndpoint, IonosEndpoint string
	// Token works for both clouds. Any other token is a project of its own.
	Token string

	server *web.Server
}

// New starts a simulator that ends with the test.
func New(t testing.TB, options ...Option) *Sim {
	t.Helper()
	s, err := Start(options...)
	if err != nil {
		t.Fatalf("starting the simulator: %v", err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Errorf("stopping the simulator: %v", err)
		}
	})
	return s
}

// Start is [New] for where there is no test, as in TestMain. The caller closes it.
func Start(options ...Option) (*Sim, error) {
	config := web.Config{Options: kernel.Options{Speed: kernel.Instant, Seed: 1}}
	for _, option := range options {
		if err := option.apply(&config.Options); err != nil {
			return nil, err
		}
	}
	server, err := web.Start(config)
	if err != nil {
		return nil, err
	}
	return &Sim{
		URL:             server.URL,
		Token:           web.Token,
		server:          server,
		HcloudEndpoint:  server.URL + sim.HcloudPath,
		HetznerEndpoint: server.URL + sim.HetznerPath,
		IonosEndpoint:   server.URL + sim.IonosPath,
	}, nil
}

// Close stops the simulator.
func (s *Sim) Close() error { return s.server.Close() }

// Environ gives the NAME=value pairs that point another process at the simulator.
func (s *Sim) Environ() []string { return s.server.Environment() }

// SetFaults replaces the fault rates. It fails for a rate that is not from 0 to 1.
func (s *Sim) SetFaults(faults Faults) error { return s.server.Sim.SetFaults(faults) }

// Advance moves the simulator's clock forward, so that running work finishes.
func (s *Sim) Advance(d time.Duration) { inMemory(s.server.Sim.Advance(d)) }

// SetConditions replaces the conditions. It fails for a name that neither cloud knows.
func (s *Sim) SetConditions(conditions Conditions) error {
	return s.server.Sim.SetConditions(conditions)
}

// Reset empties every project, the conditions, the trace and the events.
func (s *Sim) Reset() { inMemory(s.server.Sim.Reset()) }

// inMemory takes the error of a call that fails only in saving to disk, which never happens here.
func inMemory(err error) {
	if err != nil {
		panic(err)
	}
}

// Requests returns the trace, oldest first.
func (s *Sim) Requests() []Request { return s.server.Sim.Trace(0) }

// Events returns what has happened to the objects, oldest first.
func (s *Sim) Events() []Event { return s.server.Sim.Events(0) }

// Objects returns what all projects hold.
func (s *Sim) Objects() []Object { return kernel.Objects(s.server.Sim.Projects()) }
