// Package assume makes, in the simulator, the objects that a configuration takes for granted: those
// it looks up, or names by a literal id or name, and does not make itself.
//
// Such an id may be known only in the middle of an apply. So each provider in a sandbox announces
// its requests to a [Desk], which makes what is missing before the provider asks the API.
package assume

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/sim/kernel"
)

// largestAnnouncement is far above any resource's configuration.
const largestAnnouncement = 64 << 20

// Desk serves one simulator.
type Desk struct {
	// URL is on loopback, with a path that only the sandbox knows.
	URL string

	sim          *kernel.Sim
	defaultToken string
	server       *http.Server

	mu sync.Mutex
	// managed holds the ids and names of the configuration's own objects, which are never assumed.
	managed map[claim]bool
	made    []standin.StandIn
}

// claim is an id or a name in a project.
type claim struct{ project, kind, key string }

// Open starts a desk. A provider with no token of its own works in defaultToken's project.
func Open(sim *kernel.Sim, defaultToken string) (*Desk, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	path, mux := "/"+rand.Text(), http.NewServeMux()
	d := &Desk{
		URL: "http://" + listener.Addr().String() + path, sim: sim, defaultToken: defaultToken,
		server: &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}, managed: map[claim]bool{},
	}
	mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		var announcement standin.Announcement
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, largestAnnouncement)).Decode(
			&announcement,
		); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		d.hear(announcement)
	})
	go func() { _ = d.server.Serve(listener) }() // It ends with Close.
	return d, nil
}

// Close stops the desk.
func (d *Desk) Close() error { return d.server.Close() }

// StandIns lists what the desk has made.
func (d *Desk) StandIns() []standin.StandIn {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.made)
}

// request is an announcement, decoded.
type request struct {
	step plugin.Step
	// name is the type less its provider's prefix.
	typeName, name string
	// links are the provider's [links].
	links    map[string]string
	config   arguments
	needsOne bool
}

// cloud reads the requests of one provider.
type cloud struct {
	// name is the simulator's.
	name  string
	wants func(request) []kernel.Want
	// makes is the object that a resource manages.
	makes func(request) kernel.Want
}

var clouds = map[string]cloud{
	"hcloud":     {"hetzner", hetznerWants, hetznerMakes},
	"ionoscloud": {"ionos", ionosWants, ionosMakes},
}

func (d *Desk) hear(a standin.Announcement) {
	provider, name, _ := strings.Cut(a.Type, "_")
	c, served := clouds[provider]
	if !served {
		return
	}
	r := request{
		step: a.Step, typeName: a.Type, name: name, links: links()[provider],
		config: decode(a.Config), needsOne: a.NeedsOne,
	}
	project := kernel.ProjectID(cmp.Or(decode(a.Settings).text("token"), d.defaultToken))
	d.mu.Lock()
	defer d.mu.Unlock()
	if r.step != plugin.Read {
		own := c.makes(r)
		own.ID = decode(a.Prior).text("id")
		for _, key := range keysOf(own) {
			d.managed[claim{project, own.Kind, key}] = true
		}
	}
	for _, want := range c.wants(r) {
		if slices.ContainsFunc(
			keysOf(want),
			func(key string) bool { return d.managed[claim{project, want.Kind, key}] },
		) {
			continue
		}
		want.LikelyLocation = a.Location
		// If it cannot be made it stays missing, which the provider reports.
		if made, _ := d.sim.Assume(project, c.name, want); made {
			d.made = append(
				d.made,
				standin.StandIn{
					Kind:    standin.Assumed,
					Subject: want.String(),
					Detail:  "assumed to exist, for " + a.Type,
				},
			)
		}
	}
}

// keysOf are the ways in which a want may name an object that the configuration manages.
// Whoever manages one subnet of a network is taken to manage all that it needs.
func keysOf(want kernel.Want) (keys []string) {
	if want.Kind == "subnet" {
		return []string{want.Within}
	}
	if want.ID != "" {
		keys = append(keys, "id "+want.ID)
		if want.Kind == "lan" { // Its id counts only within its data center.
			keys[0] += " " + want.Within
		}
	}
	if want.Name != "" {
		keys = append(keys, "name "+strings.ToLower(want.Name))
	}
	return keys
}
