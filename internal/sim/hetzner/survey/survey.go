// Package survey reads a whole Hetzner project into a capture.
// It knows nothing of the simulated objects.
package survey

import (
	"context"
	"encoding/json"
	"fmt"
	"path"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// Cloud is the name of the cloud that a capture is for.
const Cloud = "hetzner"

type object = map[string]any

// collections are read with no filter. Holders come before what they hold, so that an object
// which is made during the survey is at worst not yet in use.
var collections = []string{
	"servers", "load_balancers", "primary_ips", "floating_ips", "volumes", "networks", "firewalls",
	"placement_groups", "certificates", "ssh_keys",
	"locations", "datacenters", "server_types", "load_balancer_types", "isos",
}

// The largest pages that the API gives.
const (
	usualPage = "?per_page=50"
	rrsetPage = "?per_page=100"
)

// Take reads a project with its catalogues and prices.
func Take(ctx context.Context, source twin.Source) (*kernel.Capture, error) {
	s, storage := surveyor{twin.NewSurvey(Cloud, source)}, source.GetStorage
	if storage == nil {
		storage = source.Get
	}
	for _, name := range collections {
		s.list(ctx, source.Get, "/"+name, usualPage)
	}
	s.list(ctx, source.Get, "/images", usualPage+"&include_deprecated=true")
	for _, zone := range s.list(ctx, source.Get, "/zones", usualPage) {
		if zone["mode"] == "primary" {
			s.listBelow(ctx, source.Get, "/zones", zone, "rrsets", rrsetPage)
		}
	}
	var pricing object
	if s.Read(ctx, source.Get, "/pricing", &pricing) {
		s.Capture.Answers["/pricing"] = json.RawMessage(kernel.JSON(pricing))
	}
	s.list(ctx, storage, "/storage_box_types", usualPage)
	for _, box := range s.list(ctx, storage, "/storage_boxes", usualPage) {
		s.listBelow(ctx, storage, "/storage_boxes", box, "subaccounts", "")
		s.listBelow(ctx, storage, "/storage_boxes", box, "snapshots", "")
	}
	return s.Finish()
}

type surveyor struct{ *twin.Survey }

func (s surveyor) listBelow(ctx context.Context, get twin.Fetch, owners string, owner object, name, query string) {
	if id, valid := owner["id"].(json.Number); valid {
		s.list(ctx, get, owners+"/"+id.String()+"/"+name, query)
	}
}

// list keeps every page of a collection. An item that moves to the next page meanwhile is kept once.
func (s surveyor) list(ctx context.Context, get twin.Fetch, collection, query string) (all []object) {
	seen := map[string]bool{}
	for number := 1; ; number++ {
		var page object
		if !s.Read(ctx, get, collection+pageQuery(query, number), &page) {
			return all
		}
		listed, present := page[path.Base(collection)]
		items, isList := listed.([]any)
		if !present || !isList && listed != nil {
			s.Gap("%s did not answer with a list, so the twin lacks it", collection)
		}
		known := len(all)
		for _, item := range items {
			fields, _ := item.(object)
			if id := fmt.Sprint(fields["id"]); !seen[id] {
				seen[id], all = true, append(all, fields)
				s.concealKeys(fields)
				s.Keep(collection, item)
			}
		}
		meta, _ := page["meta"].(object)
		if pagination, _ := meta["pagination"].(object); pagination["next_page"] == nil || len(all) == known {
			return all
		}
	}
}

func pageQuery(query string, number int) string {
	switch {
	case number == 1:
		return query
	case query == "":
		return fmt.Sprintf("?page=%d", number)
	}
	return fmt.Sprintf("%s&page=%d", query, number)
}

// concealKeys hides the TSIG keys of a secondary zone, the only secrets that the API gives back.
func (s surveyor) concealKeys(zone object) {
	primaries, _ := zone["primary_nameservers"].([]any)
	for _, primary := range primaries {
		if fields, valid := primary.(object); valid {
			s.Conceal(fields, "tsig_key")
		}
	}
}
