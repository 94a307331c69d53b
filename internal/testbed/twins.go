package testbed

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
	"github.com/settle/settle/internal/tfkit"
)

// TestTwins holds that a twin of all samples plans as its source does, and then takes their changes and a destroy.
func (s *Samples) TestTwins(t *testing.T) {
	Run(t, s.provider, kernel.Options{Seed: 1}, func(source *Bed) {
		source.Apply(s.Whole(false)).Succeeds()
		copied := source.twin(s.provider)
		for _, config := range []string{s.Whole(false), s.Whole(true)} {
			want, got := source.Plan(config), copied.Plan(config)
			if diff := cmp.Diff(want.Changes, got.Changes) + cmp.Diff(want.Errors, got.Errors); diff != "" {
				t.Fatalf("the plan differs (-source +twin):\n%s%s", diff, source.describe(got))
			}
		}
		copied.Converge(s.Whole(true))
		copied.Destroy()
	})
}

// twin returns a bed whose simulator knows the cloud only from the API's answers.
func (b *Bed) twin(provider string) *Bed {
	survey := sim.SurveyHetzner
	if provider == "ionoscloud" {
		survey = sim.SurveyIonos
	}
	served, _ := providers.Named("terraform-provider-" + provider) // Run has found it.
	b.plugin.bed = b
	source := twin.Source{
		Get:   must(served.Fetcher(tfkit.Environment{Getenv: b.plugin.getenv, Transport: b.plugin}, nil)),
		Knows: func(string) bool { return true },
	}
	for address := range b.state {
		source.Hold(typeOf(address), b.attributesOf(address))
	}
	capture := must(survey(b.T.Context(), source))
	copied := b.OtherUser()
	copied.Sim = must(sim.New(kernel.Options{Seed: 2}))
	for _, lack := range must(copied.Sim.Load(kernel.ProjectID(Token), capture.Cloud, capture)) {
		if !strings.Contains(lack, "not read, so the twin makes") { // No survey reads credentials.
			b.T.Errorf("the twin lacks: %s", lack)
		}
	}
	return copied
}
