// Package ionos simulates the IONOS Cloud API v6.
//
// The API is uniform, so one engine serves it: a tree of entities with
// properties, and a queue of requests for each data center. A table of kinds
// gives each noun its fields, its rules and its side effects.
//
// Each rule names its source in square brackets: live (a recorded answer), spec
// (the OpenAPI file), docs, sdk, tests (the official provider and its tests),
// report (a public bug report or another client) or assumed.
package ionos

import (
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/buckets"
	"github.com/settle/settle/internal/sim/ionos/products"
	"github.com/settle/settle/internal/sim/kernel"
)

// Prefix is the URL path of the API.
const Prefix = "/cloudapi/v6"

// Cloud is the simulated API.
type Cloud struct{}

// Name implements [kernel.Cloud].
func (Cloud) Name() string { return "ionos" }

// Prefixes implements [kernel.Cloud].
func (Cloud) Prefixes() []string { return prefixes }

var prefixes = slices.Concat([]string{Prefix}, products.Prefixes(), buckets.Prefixes())

// Names implements [kernel.Cloud]. Whatever a client can create takes a quota.
func (Cloud) Names() kernel.Names {
	creatable := lists.Where(slices.Sorted(maps.Keys(kinds)), func(name string) bool {
		return kinds[name].methods != ""
	})
	return kernel.Names{
		Kinds:    append(creatable, products.Kinds()...),
		Switches: slices.Concat(switches, products.Switches(), buckets.Switches),
	}
}

// NewWorld implements [kernel.Cloud].
func (Cloud) NewWorld() kernel.World {
	return &world{Ghosts: map[string]*entity{}}
}

// Refusal implements [kernel.Cloud].
func (Cloud) Refusal(status int, message string) kernel.Response {
	return (&refusal{status, strconv.Itoa(status), message}).response()
}

func answer(status int, body any) kernel.Response {
	response := kernel.Response{Status: status, Header: http.Header{}}
	if body != nil {
		response.Header.Set("Content-Type", "application/json")
		response.Body = []byte(kernel.JSON(body))
	}
	return response
}
