package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
)

// refillTime fills every rate bucket at speed 1.
const refillTime = 2 * time.Hour

var phases = []struct{ command, option string }{
	{"apply", "-auto-approve"}, {"plan", "-detailed-exitcode"}, {"destroy", "-auto-approve"},
}

// side is one set of providers, with a measurement for each phase that it reached.
type side struct {
	name     string
	binaries engine.Binaries
	// parallelism is the engine's, or 0 for its default.
	parallelism uint
	results     []measurement
}

type measurement struct {
	requests, throttled int
	byEndpoint          map[string]int
	took                time.Duration
	peakBytes           int64
	// problem says why the figures are not those of a phase that went well.
	problem string
}

func (b *bench) measure(ctx context.Context, s *side) error {
	scratch, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	server, err := web.Start(web.Config{Options: b.sim})
	if err != nil {
		return err
	}
	defer server.Close()
	meterDir := filepath.Join(scratch, "meter")
	metered, err := installMeter(meterDir, s.binaries)
	if err != nil {
		return err
	}
	wiring, err := engine.Wire(filepath.Join(scratch, "wiring"), b.engine, metered, os.Environ())
	if err != nil {
		return err
	}
	opened, err := sandbox.Open(ctx, sandbox.Options{
		Engine: b.engine, Wiring: wiring, Dir: b.workload, Scratch: scratch, Home: scratch,
		Simulator: append(server.Environment(), meterVariable+"="+meterDir), Variables: b.variables,
	})
	if err != nil {
		return err
	}
	opened.Session.Parallelism = s.parallelism
	// The proxy catches what the official IONOS provider sends to real hosts, whatever its endpoint.
	opened.Session.Env = slices.Concat(opened.Session.Env, server.ProxyEnvironment(), server.Environment())
	for _, phase := range phases {
		fmt.Fprintf(os.Stderr, "%s: %s\n", s.name, phase.command)
		start, first := time.Now(), server.Sim.Requests()
		result, err := opened.Session.Stream(ctx, phase.command, append(slices.Clone(b.variables), phase.option)...)
		if err != nil {
			return err
		}
		m := tally(server.Sim.Trace(first))
		m.took, m.requests, m.peakBytes = time.Since(start), int(server.Sim.Requests()-first), takePeak(meterDir)
		if result.Differs {
			m.problem = "the plan is not empty"
		} else if len(result.Errors) > 0 {
			m.problem = fmt.Sprintf("%d errors, the first: %s", len(result.Errors),
				strings.Join(strings.Fields(result.Errors[0].String()), " "))
		}
		if s.results = append(s.results, m); len(result.Errors) > 0 {
			break
		}
		if !b.inARow {
			if err := server.Sim.Advance(b.sim.Speed.Scale(refillTime)); err != nil {
				return err
			}
		}
	}
	return nil
}

var idSegment = regexp.MustCompile(`^(\d+|[0-9a-f]{8}-[0-9a-f-]{27})$`)

func tally(requests []kernel.Entry) measurement {
	m := measurement{byEndpoint: map[string]int{}}
	for _, request := range requests {
		segments := strings.Split(request.Path, "/")
		for i, segment := range segments {
			segments[i] = idSegment.ReplaceAllString(segment, "{id}")
		}
		// The first two name the API and its version.
		m.byEndpoint[request.Method+" /"+strings.Join(segments[min(3, len(segments)):], "/")]++
		if request.Status == http.StatusTooManyRequests {
			m.throttled++
		}
	}
	return m
}
