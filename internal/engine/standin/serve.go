package standin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/engine/standin/pure"
	"github.com/settle/settle/internal/tfkit"
)

// Serve plays the provider that the program's name stands for, until the engine ends it.
// own returns Settle's provider for a cloud.
func Serve(program string, own func() tfprotov6.ProviderServer) error {
	spec, err := readSpec(program)
	if err != nil {
		return fmt.Errorf("reading what to stand in for: %w", err)
	}
	for _, pair := range spec.Env {
		name, value, _ := strings.Cut(pair, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	address := engine.Hosts[0] + "/" + spec.Source
	switch {
	case spec.Source == ProbeSource:
		return tfkit.Serve(address, probe().Server())
	case spec.Desk != "" && spec.Program != "":
		return relay(spec)
	case spec.Desk != "":
		server, _ := own().(plugin.FullServer) // Both providers have every part.
		return tfkit.Serve(address, plugin.Watched(server, spec.announcer()))
	case spec.Env != nil:
		return engine.Become(spec.Program)
	case spec.Schema != nil:
		functions := &functionRunner{Spec: spec}
		defer functions.close()
		return tfkit.Serve(address, spec.provider(functions).Server())
	}
	provider, _ := pure.Provider(spec.Source, func(wait time.Duration) time.Duration { return AtSpeed(wait, spec.Speed) })
	return tfkit.Serve(address, provider.Server())
}

// AtSpeed shortens a wait that the configuration asks for. A speed of zero means 1.
func AtSpeed(wait time.Duration, speed float64) time.Duration {
	return time.Duration(float64(wait) / cmp.Or(speed, 1))
}

// relay runs another build of a cloud's provider behind the announcer.
func relay(spec *Spec) error {
	child, err := plugin.Start(spec.Program)
	if err != nil {
		return err
	}
	// The engine gets these too, and then ends the child through the relay.
	signal.Ignore(engine.StopSignals()...)
	go func() {
		for parent := os.Getppid(); os.Getppid() == parent; {
			time.Sleep(time.Second)
		}
		child.Kill()
	}()
	return child.Relay(os.Stdout, spec.announcer())
}

// Announcement is what a cloud's provider is about to be asked.
type Announcement struct {
	plugin.Request
	// Settings are the provider's configuration, as MessagePack.
	Settings []byte
	// NeedsOne is set for a list of which the configuration takes an element.
	NeedsOne bool
	// Location is [Spec.Location].
	Location string
}

// announcer lets the desk make, before a request is served, the objects that it takes for granted.
func (s *Spec) announcer() plugin.Watcher {
	client := &http.Client{Transport: &http.Transport{}}
	var settings atomic.Value
	return func(ctx context.Context, request plugin.Request) {
		if request.Step == plugin.Configure {
			settings.Store(request.Config)
			return
		}
		announcement := Announcement{Request: request, Location: s.Location}
		announcement.NeedsOne = slices.Contains(s.Indexed, request.Type)
		announcement.Settings, _ = settings.Load().([]byte)
		body, _ := json.Marshal(announcement) // Plain data always marshals.
		post, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.Desk, bytes.NewReader(body))
		// If this fails the object stays missing, which the provider reports.
		if response, err := client.Do(post); err == nil {
			response.Body.Close()
		}
	}
}
