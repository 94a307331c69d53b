package ionos

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// loggedCall is a write as GET /requests shows it.
type loggedCall struct {
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

var maskedProperties = []string{"imagePassword", "password", "sshKeys", "userData"}

func (c call) logged(body props) *loggedCall {
	// The URL is absolute and carries the query. [report]
	logged := &loggedCall{Method: c.req.Method, URL: c.href(c.req.Path), Headers: map[string]string{}}
	if len(c.req.Query) > 0 {
		logged.URL += "?" + c.req.Query.Encode()
	}
	// Header names are in lower case, and authorization is left out. [live]
	names := []string{"content-type", "user-agent"}
	if c.Strict(terseLog) { // Whether v6 keeps the user agent is not known. [assumed]
		names = names[:1]
	}
	for _, name := range names {
		if value := c.req.Header.Get(name); value != "" {
			logged.Headers[name] = value
		}
	}
	if body != nil { // Secrets are masked. [assumed]
		logged.Body = wire.Text(masked(object(body)))
	}
	return logged
}

func masked(value any) any {
	switch value := value.(type) {
	case object:
		shown := object{}
		for name, nested := range value {
			shown[name] = masked(nested)
			if slices.Contains(maskedProperties, name) {
				shown[name] = "*****"
			}
		}
		return shown
	case []any:
		return lists.Each(value, masked)
	default:
		return value
	}
}

func (c call) readRequests(parts []string) (any, *refusal) {
	if len(parts) == 0 {
		return c.listRequests()
	}
	switch r := c.Requests.Get(parts[0]); {
	case r == nil || r.Call == nil:
		return nil, errNotFound
	case len(parts) == 1:
		return c.renderRequest(r, c.depth), nil
	case len(parts) == 2 && parts[1] == "status": // 200, whatever the outcome. [live]
		return c.renderStatus(r, 0), nil
	default:
		return nil, notModelled(c.req)
	}
}

func (c call) listRequests() (any, *refusal) {
	after, badAfter := c.timeParam("filter.createdAfter")
	before, badBefore := c.timeParam("filter.createdBefore")
	if no := cmp.Or(badAfter, badBefore); no != nil {
		return nil, no
	}
	var found []*request
	for _, id := range slices.Backward(c.Log.All()) { // Newest first. [assumed]
		r := c.Requests.Get(id)
		if r.Accepted.Before(after) {
			break
		}
		if r.Call != nil && (before.IsZero() || r.Accepted.Before(before)) && c.passesLogFilters(r) {
			found = append(found, r)
		}
	}
	body := c.collection(root, "requests")
	found, no := paged(c, body, found, usualPage)
	body["items"] = lists.Each(anyOrder(c.scope, found), func(r *request) any { return c.renderRequest(r, c.depth-1) })
	return body, no
}

// Times in filters have no zone [spec] and are read as UTC. [assumed]
func (c call) timeParam(name string) (time.Time, *refusal) {
	if !c.req.Query.Has(name) {
		return time.Time{}, nil
	}
	when, err := time.Parse(time.DateTime, c.req.Query.Get(name))
	if err != nil {
		return when, &refusal{
			http.StatusBadRequest, "102", "The parameter '" + name + "' must look like 2026-01-31 23:59:59",
		}
	}
	return when, nil
}

// All filters must hold. Those on text match a part, and need a depth above 0. [spec]
func (c call) passesLogFilters(r *request) bool {
	for key, values := range c.req.Query {
		var text string
		switch strings.TrimPrefix(key, "filter.") {
		case "status", "requestStatus":
			text = r.Status
		case "url":
			text = r.Call.URL
		case "method":
			text = r.Call.Method
		case "body":
			text = r.Call.Body
		case "headers":
			text = wire.Text(r.Call.Headers)
		case "createdBy":
			text = ownerEmail
		case "createdDate":
			text = kernel.Stamp(r.Accepted)
		case "etag":
			text = digest(r.ID)
		default:
			continue
		}
		if (c.depth > 0 || key == "filter.status") && !containsFold(text, values[0]) {
			return false
		}
	}
	return true
}

func (c call) renderRequest(r *request, depth int) object {
	body := object{"id": r.ID, "type": "request", "href": c.href("/requests/" + r.ID)}
	if depth >= 0 {
		body["properties"] = r.Call
		body["metadata"] = object{
			"createdDate": kernel.Stamp(r.Accepted), "createdBy": ownerEmail, "etag": digest(r.ID),
			"requestStatus": c.renderStatus(r, depth-1), // So a list needs depth 2. [report]
		}
	}
	return body
}

func (c call) renderStatus(r *request, depth int) object {
	body := object{"id": r.ID + "/status", "type": "request-status", "href": c.href("/requests/" + r.ID + "/status")}
	if depth < 0 {
		return body
	}
	body["metadata"] = object{
		"status": r.Status, "etag": digest(r.ID + r.Status),
		"message": map[string]string{
			statusQueued:  "Request has been queued",                // [live]
			statusRunning: "Request is being executed",              // [assumed]
			statusDone:    "Request has been successfully executed", // [live]
			statusFailed:  r.Reason,
		}[r.Status],
		"targets": lists.Each(r.Targets, func(t target) any {
			return object{"target": c.reference(t.Kind, t.ID, t.Path), "status": r.Status}
		}),
	}
	return body
}
