// Package sim puts the simulated clouds on the kernel.
package sim

import (
	"github.com/settle/settle/internal/sim/hetzner"
	"github.com/settle/settle/internal/sim/ionos"
	"github.com/settle/settle/internal/sim/kernel"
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
