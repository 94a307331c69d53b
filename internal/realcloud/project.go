package realcloud

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/settle/settle/internal/lists"
)

// collections are the top-level lists of all that the samples make.
var collections = map[string][]string{
	hcloud: {
		"/servers",
		"/load_balancers",
		"/volumes",
		"/floating_ips",
		"/primary_ips",
		"/networks",
		"/firewalls",
		"/certificates",
		"/placement_groups",
		"/ssh_keys",
		"/images?type=snapshot&type=backup",
		"/zones",
		"/storage_boxes",
	},
	ionoscloud: {"/datacenters", "/ipblocks", "/snapshots", "/k8s", "/pccs", "/targetgroups", "/um/groups"},
}

const requestLimit = time.Minute

// project reaches a target without the provider, so that a fault in that cannot stop the sweep.
type project struct {
	Target
	transport http.RoundTripper

	mu sync.Mutex
	// made holds the paths of the objects that this run created. Nothing else is ever deleted.
	made map[string]bool
	// protections holds the body that lifts each protection that this run set, by the action's path.
	protections map[string]map[string]bool
}

func newProject(target Target, transport http.RoundTripper) *project {
	return &project{
		Target: target, transport: transport, made: map[string]bool{}, protections: map[string]map[string]bool{},
	}
}

// call returns the status and the decoded answer. An error means that there is no answer.
func (p *project) call(ctx context.Context, method, path string, body any) (status int, answer any, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body) // Maps of flags always marshal.
	}
	request, err := http.NewRequestWithContext(ctx, method, p.url(path), bytes.NewReader(content))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+p.Token)
	request.Header.Set("Content-Type", "application/json")
	if p.Contract != "" {
		request.Header.Set("X-Contract-Number", p.Contract)
	}
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	content, err = io.ReadAll(response.Body)
	return response.StatusCode, decode(content), err
}

// contents lists the paths of the project's objects, up to a page of each kind.
func (p *project) contents(ctx context.Context) (paths []string, err error) {
	for _, list := range collections[p.Provider] {
		status, answer, err := p.call(ctx, http.MethodGet, list, nil)
		if err != nil {
			return nil, fmt.Errorf("cannot list %s: %w", list, err)
		}
		collection, _, _ := strings.Cut(list, "?")
		key := map[string]string{hcloud: collection[1:], ionoscloud: "items"}[p.Provider]
		items, isList := at(answer, key).([]any)
		if !isList && at(answer, "type") != "collection" ||
			status != http.StatusOK { // IONOS may leave out empty items.
			return nil, fmt.Errorf("cannot list %s (status %d): check the token and the endpoint", list, status)
		}
		for _, item := range items {
			paths = append(paths, collection+"/"+text(at(item, "id")))
		}
	}
	return paths, nil
}

// note keeps what the sweep needs to know of a request that the provider sent.
func (p *project) note(e exchange) {
	if e.method != http.MethodPost {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if flags, isObject := e.sent.(map[string]any); isObject && strings.HasSuffix(e.path, "/change_protection") {
		lifted := map[string]bool{}
		for name := range flags {
			lifted[name] = false
		}
		p.protections[e.path] = lifted
	}
	if e.status >= http.StatusMultipleChoices {
		return
	}
	add := func(collection string, id any) {
		if id != nil {
			p.made[collection+"/"+text(id)] = true
		}
	}
	switch listed := slices.Contains(collections[p.Provider], e.path); {
	case strings.HasSuffix(e.path, "/create_image"):
		add("/images", at(e.answer, "image", "id"))
	case strings.HasSuffix(e.path, "/create-snapshot"):
		add("/snapshots", at(e.answer, "id"))
	case p.Provider == ionoscloud && (listed || strings.HasSuffix(e.path, "/nodepools")):
		add(e.path, at(e.answer, "id"))
	case listed:
		noun := strings.TrimSuffix(strings.Replace(e.path[1:], "boxes", "box", 1), "s")
		add(e.path, at(e.answer, noun, "id"))
		add("/primary_ips", at(e.answer, noun, "public_net", "ipv4", "id"))
		add("/primary_ips", at(e.answer, noun, "public_net", "ipv6", "id"))
	}
}

// unprotect lifts the protections that this run set. A failure shows as an object that stays.
func (p *project) unprotect(ctx context.Context) {
	for path, lifted := range p.protections {
		_, _, _ = p.call(ctx, http.MethodPost, path, lifted)
	}
}

// sweep deletes what this run made, in rounds, since one object may hold another.
// It returns what it found still there, and ends early when ctx does.
func (p *project) sweep(ctx context.Context, pause time.Duration) (found []string) {
	for ctx.Err() == nil {
		for _, path := range slices.Sorted(maps.Keys(p.made)) {
			status, answer, _ := p.call(ctx, http.MethodGet, path, nil) // With no answer, the next round asks again.
			switch state := at(answer, "metadata", "state"); {
			case status == http.StatusNotFound:
				delete(p.made, path)
			case status == http.StatusOK && state != "BUSY" && state != "DESTROYING":
				found = append(lists.Without(found, path), path)
				_, _, _ = p.call(ctx, http.MethodDelete, path, nil) // The next round shows whether it worked.
			}
		}
		if len(p.made) == 0 {
			clear(p.protections)
			break
		}
		p.unprotect(ctx)
		wait(ctx, pause)
	}
	return found
}

// leftovers returns an error unless the project is empty.
func (p *project) leftovers(ctx context.Context) error {
	paths, err := p.contents(ctx)
	if len(paths) > 0 {
		return fmt.Errorf("the project is not empty: it holds %s", strings.Join(paths, ", "))
	}
	return err
}

func wait(ctx context.Context, pause time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
}
