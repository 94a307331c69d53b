// Package sim puts the simulated clouds on the kernel.
package sim

import (
	"context"

	"github.com/settle/settle/internal/sim/hetzner"
	"github.com/settle/settle/internal/sim/hetzner/survey"
	"github.com/settle/settle/internal/sim/ionos"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// The URL paths of the simulated APIs.
const (
	HcloudPath  = "/hcloud/v1"
	HetznerPath = "/hetzner/v1"
	IonosPath   = "/cloudapi/v6"
)

// New starts a simulator of both clouds.
func New(options kernel.Options) (*kernel.Sim, error) {
	return kernel.New(options, hetzner.New(HcloudPath, HetznerPath), ionos.Cloud{})
}

// SurveyHetzner reads a live project, for [kernel.Sim.Load] to make its twin in the cloud "hetzner".
func SurveyHetzner(ctx context.Context, source twin.Source) (*kernel.Capture, error) {
	return survey.Take(ctx, source)
}

// SurveyIonos reads a live contract, for [kernel.Sim.Load] to make its twin in the cloud "ionos".
func SurveyIonos(ctx context.Context, source twin.Source) (*kernel.Capture, error) {
	return ionos.Survey(ctx, source)
}
