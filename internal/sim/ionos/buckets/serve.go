package buckets

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// call is one request being answered.
type call struct {
	*Store
	*kernel.Request
	env *kernel.Env
	// at is the region of the host.
	at     region
	bucket *bucket
	key    string
}

type handler func(call) (kernel.Response, *refusal)

// The handlers, by method and by the parameter that names a part of the bucket or object.
var (
	bucketRoutes = map[string]handler{
		"HEAD ": call.headBucket, "DELETE ": call.deleteBucket, "GET location": call.location,
		"GET list-type": call.listObjects, "GET versions": call.listVersions, "POST delete": call.deleteObjects,
	}
	objectRoutes = map[string]handler{
		"GET ": call.getObject, "HEAD ": call.getObject, "PUT ": call.putObject, "DELETE ": call.deleteObject,
		"GET tagging": call.getTags, "PUT tagging": call.putTags, "DELETE tagging": call.deleteTags,
		"GET legal-hold": call.getHold, "PUT legal-hold": call.putHold,
		"GET retention": call.getRetention, "PUT retention": call.putRetention,
	}
)

// arguments are the parameters that name no part. Any other does, so that an unknown one is never a plain call.
var arguments = []string{
	"x-id", "x-amz-copy-source", "versionId", "prefix", "delimiter", "encoding-type", "max-keys", "fetch-owner",
	"start-after", "continuation-token", "key-marker", "version-id-marker",
}

// Serve answers a request to one of the [Prefixes].
func (s *Store) Serve(env *kernel.Env, req *kernel.Request, secrets Secrets) kernel.Response {
	at := lists.First(regions, func(r region) bool { return r.prefix() == req.Prefix })
	var response kernel.Response
	no := authenticate(req, secrets)
	if no == nil {
		response, no = call{Store: s, Request: req, env: env, at: at}.dispatch()
	}
	if no != nil {
		response = no.response()
	}
	if req.Method == http.MethodHead {
		response.Body = nil
	}
	return response
}

func (c call) dispatch() (none kernel.Response, no *refusal) {
	path, _ := url.PathUnescape(c.Path) // The server has parsed it.
	name, key, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	part := strings.Join(lists.Without(slices.Sorted(maps.Keys(c.Query)), arguments...), "&")
	route := c.Method + " " + part
	serve := objectRoutes[route]
	switch {
	case c.IsWrite() && c.env.Strikes(kernel.Fail):
		return none, &refusal{http.StatusInternalServerError, "InternalError", "Please try again"}
	case name == "" && route == "GET ":
		return c.listBuckets(), nil
	case key == "" && route == "PUT ":
		return c.createBucket(name)
	case key == "" && settings[part].root != "":
		serve = settings[part].handler(c.Method, part)
	case key == "":
		serve = bucketRoutes[route]
	}
	if serve == nil {
		return none, notModelled(c.Method + " " + path + "?" + part)
	}
	if c.bucket, no = c.reach(name, part == "location"); no != nil {
		return none, no
	}
	if c.key = key; c.IsWrite() {
		if c.Buckets.Get(name) != c.bucket {
			return none, errNoBucket
		}
		c.env.Aim(address{c.bucket, key}.ref())
		if c.touch(c.bucket, key); key == "" {
			c.env.AimAtPart(partKinds[part])
		}
	}
	return serve(c)
}

// reach finds a bucket from the call's host. The two kinds of bucket are apart. [assumed]
func (c call) reach(name string, fromAnywhere bool) (*bucket, *refusal) {
	b := c.shown(c.env, name)
	switch {
	case b == nil:
		return nil, errNoBucket
	case b.Region == c.at.name:
		return b, nil
	case regionNamed(b.Region).userOwned != c.at.userOwned, c.env.Strict(regionsApart) && !c.at.userOwned:
		return nil, errNoBucket
	case c.at.userOwned: // Each of these hosts serves all of a user's buckets. [tests]
		return b, nil
	case fromAnywhere: // Any host tells the location. [tests]
		return b, nil
	}
	return nil, errDenied // Another region's host refuses the rest. [report]
}
