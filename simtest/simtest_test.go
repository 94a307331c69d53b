package simtest_test

import (
	"testing"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"

	"github.com/settle/settle/simtest"
)

func TestConditionsAndReset(t *testing.T) {
	sim := simtest.New(t, simtest.Strict(), simtest.Seed(7))
	client := hcloud.NewClient(hcloud.WithEndpoint(sim.HcloudEndpoint), hcloud.WithToken(sim.Token))
	if err := sim.SetConditions(simtest.Conditions{Quotas: map[string]int{"server": 0}}); err != nil {
		t.Fatal(err)
	}
	if sim.SetConditions(simtest.Conditions{Quotas: map[string]int{"servers": 5}}) == nil {
		t.Error("a quota for an unknown kind was accepted")
	}
	if _, _, err := client.Server.Create(t.Context(), web); !hcloud.IsError(
		err,
		hcloud.ErrorCodeResourceLimitExceeded,
	) {
		t.Fatalf("got %v, want a used-up quota", err)
	}
	sim.Reset()
	if _, _, err := client.Server.Create(t.Context(), web); err != nil || len(sim.Requests()) != 1 {
		t.Fatalf("after the reset: %v, with the trace %v", err, sim.Requests())
	}
}

func TestWrongOptionsAreRefused(t *testing.T) {
	for _, option := range []simtest.Option{simtest.Speed(0), simtest.RateLimit(-5)} {
		if sim, err := simtest.Start(option); err == nil {
			_ = sim.Close()
			t.Error("the simulator started")
		}
	}
}
