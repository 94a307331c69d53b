package tfkit

import (
	"context"
	"errors"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/settle/settle/internal/lists"
)

const timeoutsBlock = "timeouts"

// Environment is what a provider gets from its process. Tests pass their own.
type Environment struct {
	Version string
	Getenv  func(string) string
	// Transport replaces the network, if it is set.
	Transport http.RoundTripper
	// EngineArgs, if set, returns the engine's command line.
	EngineArgs func() ([]string, error)
}

// ProcessEnvironment is the real one.
func ProcessEnvironment(version string) Environment {
	return Environment{Version: version, Getenv: os.Getenv, EngineArgs: sync.OnceValues(parentArgs)}
}

// Setting returns a provider argument, or else the environment variable.
func (e Environment) Setting(config Object, argument, variable string) string {
	if value := Clean(config.String(argument)); value != "" {
		return value
	}
	return Clean(e.Getenv(variable))
}

// Provider is a whole provider whose client is a C.
type Provider[C any] struct {
	Name   string
	Doc    string
	Schema Schema
	// Configure makes the client, with no request.
	Configure func(config Object, report Report) (C, error)
	// Timeout is the default for every operation.
	Timeout time.Duration
	// Resume waits for work that an earlier run recorded with [converge.Began].
	// Work that failed or that the API has forgotten is no error: a read follows.
	Resume func(ctx context.Context, client C, pending []string) error
	// Fetch is the client's method behind a [Fetcher].
	Fetch func(client C, ctx context.Context, path string) (body []byte, status int, err error)

	Resources   []Resource[C]
	DataSources []DataSource[C]
	// Ephemerals are lookups whose results reach neither plan nor state.
	Ephemerals []DataSource[C]
	Actions    []Action[C]
	Functions  []func() function.Function
}

// host serves a [Provider] to the framework, and its client to the adapters.
type host[C any] struct {
	Provider[C]
	environment Environment
	configured  atomic.Pointer[C]
	run         atomic.Pointer[Run]
	orphans     *orphanSearch
}

func (h *host[C]) client() (C, error) {
	if client := h.configured.Load(); client != nil {
		return *client, nil
	}
	var none C
	return none,
		errors.New("the provider's configuration depends on values that are not known yet; apply those first, " +
			"with -target")
}

func (h *host[C]) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = h.Name, h.environment.Version
}

func (h *host[C]) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{Description: h.Doc}
	resp.Schema.Attributes, resp.Schema.Blocks = frameworkSchema[schema.Attribute, schema.Block](h.Provider.Schema)
}

func (h *host[C]) Configure(_ context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	h.run.Store(&Run{})
	config, report := h.Provider.Schema.decode(req.Config.Raw), Report{&resp.Diagnostics}
	if h.Provider.Schema.check(report, nil, config); report.Failed() || !isKnown(config) {
		return
	}
	err := guard(func() error {
		client, err := h.Provider.Configure(config, report)
		if err != nil {
			return err
		}
		h.configured.Store(&client)
		h.orphans, err = newOrphanSearch(h.environment.Getenv(OrphansVariable), h.schemas())
		return err
	})
	if err != nil {
		report.failure("Cannot configure the "+h.Name+" provider", "", err, "")
	}
}

func (h *host[C]) schemas() map[string]Schema {
	schemas := make(map[string]Schema, len(h.Provider.Resources))
	for _, r := range h.Provider.Resources {
		schemas[h.Name+"_"+r.Name] = r.Schema
	}
	return schemas
}

// adapter adds the timeouts block to a resource.
func (h *host[C]) adapter(r Resource[C]) *resourceAdapter[C] {
	limit := func(what string) Attr { return String("How long " + what + " may take.").Optional().Check(IsDuration) }
	timeouts := Schema{timeoutsBlock: SingleBlock("Limits on waiting, such as `30m`.", Schema{
		"create": limit("the creation"), "read": limit("a refresh"), "update": limit("an update"),
		"delete": limit("the deletion"), "default": limit("any other operation"),
	}).Local().Unreadable()}
	r.Schema = r.Schema.With(timeouts)
	return &resourceAdapter[C]{Resource: r, host: h, typeName: h.Name + "_" + r.Name}
}

func (h *host[C]) Resources(context.Context) []func() resource.Resource {
	return lists.Each(h.Provider.Resources, func(r Resource[C]) func() resource.Resource {
		adapter := h.adapter(r)
		if r.ImportID != nil {
			return func() resource.Resource { return identityAdapter[C]{adapter} }
		}
		return func() resource.Resource { return adapter }
	})
}

func (h *host[C]) DataSources(context.Context) []func() datasource.DataSource {
	return lists.Each(h.Provider.DataSources, func(d DataSource[C]) func() datasource.DataSource {
		adapter := h.serveLookup(d, "data source")
		return func() datasource.DataSource { return adapter }
	})
}

func (h *host[C]) Actions(context.Context) []func() action.Action {
	return lists.Each(h.Provider.Actions, func(a Action[C]) func() action.Action {
		adapter := &actionAdapter[C]{Action: a, host: h, typeName: h.Name + "_" + a.Name}
		return func() action.Action { return adapter }
	})
}

func (h *host[C]) Functions(context.Context) []func() function.Function { return h.Provider.Functions }
