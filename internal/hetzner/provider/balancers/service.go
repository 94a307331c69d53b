package balancers

import (
	"cmp"
	"context"
	"errors"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// ServiceResource declares hcloud_load_balancer_service.
func ServiceResource() kit.Resource {
	return kit.Resource{
		Name:     "load_balancer_service",
		Doc:      "A port on which a load balancer listens.",
		Schema:   serviceSchema,
		Read:     readService,
		Create:   saveService,
		Update:   saveService,
		Delete:   deleteService,
		Plan:     planService,
		Import:   importService,
		ImportID: tfkit.IDForm("${load_balancer_id}__$listen_port"),
		List:     listServices,
		Orphans:  serviceOrphans,
		Export:   exportService,
	}
}

var serviceSchema = tfkit.Schema{
	"id": tfkit.String("`LOAD_BALANCER_ID__PORT`."),
	"load_balancer_id": tfkit.String("The load balancer's id.").Required().
		Replaces().Check(tfkit.Matching(`^[0-9]+$`, "must be a load balancer's id")).RefersTo("hcloud_load_balancer"),
	"protocol": tfkit.String("`tcp`, `http` or `https`.").
		Required().Replaces().Check(tfkit.OneOf("tcp", "http", "https")),
	"listen_port": tfkit.Int("The port to listen on. Default: 80 for http, 443 for https.").
		OptionalComputed().Replaces().Check(kit.IsPort),
	"destination_port": tfkit.Int("The targets' port. Default: 80 for http and https.").Reverts(80).Check(kit.IsPort),
	"proxyprotocol":    tfkit.Bool("Whether to speak the PROXY protocol to targets.").Reverts(false),
	"http": tfkit.ListBlock("HTTP settings.", serviceHTTPSchema).
		Reverts([]tfkit.Object{defaultHTTP}).Items(0, 1),
	"health_check": tfkit.ListBlock("How targets are checked. Default: on the destination port, every 15 seconds.",
		healthCheckSchema).Reverts(tfkit.Unknown).Items(0, 1),
}

var serviceHTTPSchema = tfkit.Schema{
	"sticky_sessions": tfkit.Bool("Whether a cookie keeps a client on one target.").
		Reverts(defaultHTTP["sticky_sessions"]),
	"cookie_name": tfkit.String("That cookie's name.").
		Reverts(defaultHTTP["cookie_name"]).Check(tfkit.Length(1, 100)),
	"cookie_lifetime": tfkit.Int("Its lifetime in seconds.").
		Reverts(defaultHTTP["cookie_lifetime"]).Check(tfkit.Between(30, 86400)),
	"certificates": tfkit.Set("The certificates' ids, for https.", tfkit.Int("")).
		Reverts(defaultHTTP["certificates"]).
		RefersTo("hcloud_uploaded_certificate", "hcloud_managed_certificate", "hcloud_certificate"),
	"redirect_http": tfkit.Bool("Whether port 80 redirects here, for https.").Reverts(defaultHTTP["redirect_http"]),
	"timeout_idle": tfkit.Int("Seconds after which an idle connection is closed.").
		Reverts(defaultHTTP["timeout_idle"]).Check(tfkit.Between(30, 300)),
}

var healthCheckSchema = tfkit.Schema{
	"protocol": tfkit.String("`tcp` or `http`.").Required().Check(tfkit.Text(func(protocol string) error {
		if protocol == "https" {
			return errors.New(`is refused by the API: use "http", with tls = true in the health check's http block`)
		}
		return tfkit.OneOf("tcp", "http")(protocol)
	})),
	"port":     tfkit.Int("The targets' port.").Required().Check(kit.IsPort),
	"interval": tfkit.Int("Seconds between checks.").Required().Check(tfkit.Between(3, 60)),
	"timeout": tfkit.Int("Seconds to wait for an answer, at most the interval.").
		Required().Check(tfkit.Between(1, 60)),
	"retries": tfkit.Int("Failures before a target counts as unhealthy.").Required().Check(tfkit.Between(1, 5)),
	"http": tfkit.ListBlock("The HTTP request.", probeSchema).Items(0, 1).
		Reverts([]tfkit.Object{
			{"domain": "", "path": "/", "response": "", "tls": false, "status_codes": defaultCodes},
		}),
}

var probeSchema = tfkit.Schema{
	"domain": tfkit.String("The Host header.").Optional().Check(tfkit.Length(0, 128)),
	"path": tfkit.String("The path.").Reverts("/").Usually(). // The official provider has no default.
									Same(func(a, b string) bool { return cmp.Or(a, "/") == cmp.Or(b, "/") }).
									Check(tfkit.Length(0, 256)),
	"response": tfkit.String("Text that the answer must contain.").Optional().Check(tfkit.Length(0, 256)),
	"tls":      tfkit.Bool("Whether to use HTTPS.").Default(false),
	"status_codes": tfkit.List("The status codes that count as healthy, such as `2??`.",
		tfkit.String("").Check(tfkit.Matching(`^[0-9?*]{1,3}$`, "must be a code such as 200 or 2??"))).
		Reverts(defaultCodes).Unordered(),
}

// What the API fills in, and what an argument goes back to when it is removed.
var (
	defaultHTTP = tfkit.Object{
		"sticky_sessions": false,
		"cookie_name":     "HCLBSTICKY",
		"cookie_lifetime": 300,
		"certificates":    []int64{},
		"redirect_http":   false,
		"timeout_idle":    50,
	}
	defaultCodes = []string{"2??", "3??"}
	defaultPorts = map[string]int64{"http": 80, "https": 443}
)

// showService leaves out the HTTP parts that a protocol does not have, so that blocks with no effect make no change.
func showService(service cloud.Service) tfkit.Object {
	shown := tfkit.Object{
		"protocol":         service.Protocol,
		"listen_port":      service.ListenPort,
		"destination_port": service.DestinationPort,
		"proxyprotocol":    service.Proxyprotocol,
	}
	if h := service.HTTP; h != nil && service.Protocol != "tcp" {
		shown["http"] = []tfkit.Object{{
			"sticky_sessions": h.StickySessions, "cookie_name": h.CookieName, "cookie_lifetime": h.CookieLifetime,
			"certificates": h.Certificates, "redirect_http": h.RedirectHTTP, "timeout_idle": h.TimeoutIdle,
		}}
	}
	if h := service.HealthCheck; h != nil {
		check := tfkit.Object{
			"protocol": h.Protocol, "port": h.Port, "interval": h.Interval, "timeout": h.Timeout, "retries": h.Retries,
		}
		if p := h.HTTP; p != nil && h.Protocol != "tcp" {
			check["http"] = []tfkit.Object{
				{
					"domain":       p.Domain,
					"path":         p.Path,
					"response":     p.Response,
					"tls":          p.TLS,
					"status_codes": p.StatusCodes,
				},
			}
		}
		shown["health_check"] = []tfkit.Object{check}
	}
	return shown
}

func shownService(port int, balancer *schema.LoadBalancer, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	service := cloud.ServiceOn(balancer, port)
	if service == nil {
		return nil, converge.ErrNotFound
	}
	return showService(*service).With(tfkit.Object{"id": cloud.ServiceID(balancer.ID, port)}), nil
}

// parseServiceID reads the state's id, which holds the port even if an interrupted create left listen_port unknown.
func parseServiceID(id string) (balancer, port int64, err error) {
	return kit.SplitIDs(id, "__", "LOAD_BALANCER_ID__PORT")
}

func readService(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	id, port, err := parseServiceID(state.String("id"))
	if err != nil {
		return nil, err
	}
	live, err := c.LoadBalancers.Find(ctx, id)
	return shownService(int(port), live, err)
}

func saveService(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	write, want := c.UpdateService, wantedService(change)
	if change.Creating() {
		write = c.AddService
	}
	live, err := write(ctx, change.Int("load_balancer_id"), want)
	return shownService(want.ListenPort, live, err)
}

func wantedService(change *tfkit.Change) cloud.Service {
	number := func(o tfkit.Object, name string) int { return int(o.Int(name)) }
	want := cloud.Service{
		Protocol:        change.String("protocol"),
		ListenPort:      int(cmp.Or(change.Int("listen_port"), defaultPorts[change.String("protocol")])),
		DestinationPort: number(change.Object, "destination_port"), Proxyprotocol: change.Bool("proxyprotocol"),
	}
	if h := change.Object.Object("http"); h != nil {
		want.HTTP = &schema.LoadBalancerServiceHTTP{
			StickySessions: h.Bool("sticky_sessions"),
			CookieName:     h.String("cookie_name"),
			CookieLifetime: number(h, "cookie_lifetime"),
			Certificates:   h.Ints("certificates"),
			RedirectHTTP:   h.Bool("redirect_http"),
			TimeoutIdle:    number(h, "timeout_idle"),
		}
	}
	h := change.Object.Object("health_check")
	switch {
	case h != nil:
		want.HealthCheck = &schema.LoadBalancerServiceHealthCheck{
			Protocol: h.String("protocol"),
			Port:     number(h, "port"),
			Interval: number(h, "interval"),
			Timeout:  number(h, "timeout"),
			Retries:  number(h, "retries"),
		}
	case change.Creating():
		return want
	default:
		want.HealthCheck = defaultCheck(want.Protocol, int64(want.DestinationPort))
	}
	p := h.Object("http")
	want.HealthCheck.HTTP = &schema.LoadBalancerServiceHealthCheckHTTP{
		Domain:      p.String("domain"),
		Path:        cmp.Or(p.String("path"), "/"),
		Response:    p.String("response"),
		TLS:         p.Bool("tls"),
		StatusCodes: p.Strings("status_codes"),
	}
	if len(want.HealthCheck.HTTP.StatusCodes) == 0 {
		want.HealthCheck.HTTP.StatusCodes = defaultCodes
	}
	return want
}

func deleteService(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	id, port, err := parseServiceID(state.String("id"))
	if err != nil {
		return err
	}
	return c.DeleteService(ctx, id, int(port))
}

func planService(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	protocol, http, check := change.String("protocol"), change.Object.Object("http"),
		change.Config.Object("health_check")
	switch {
	case protocol == "tcp" && change.Creating() &&
		(change.Config.Null("listen_port") || change.Config.Null("destination_port")):
		change.Fail("protocol", "A tcp service needs its ports", "Set listen_port and destination_port.")
	case protocol == "https" && change.Config.Known("http") && !change.Config.Object("http").Has("certificates") &&
		(change.Creating() || !http.Has("certificates")):
		change.Fail("http", "An https service needs a certificate", "Set certificates in the http block.")
	case protocol == "http" && change.Config.Object("http").Bool("redirect_http"):
		change.Fail("http", "Invalid attribute combination", "redirect_http is only for the protocol https.")
	case protocol == "http" && len(change.Config.Object("http").Ints("certificates")) > 0:
		change.Fail("http", "Invalid attribute combination", "certificates are only for the protocol https.")
	}
	if change.Changed("health_check") && check.Known("interval") && check.Int("timeout") > check.Int("interval") {
		change.Fail("health_check", "Invalid attribute combination",
			"The timeout (%d) must not exceed the interval (%d).", check.Int("timeout"), check.Int("interval"))
	}
	if change.Replacing() {
		change.Warn("", "A service will be down for a moment",
			"The service on port %d is removed before the new one is added.", change.Prior.Int("listen_port"))
	}
	return nil
}

func importService(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	balancer, port, err := parseServiceID(id)
	return tfkit.Object{"id": cloud.ServiceID(balancer, int(port)), "load_balancer_id": balancer}, err
}

func listServices(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return kit.ListParts(ctx, c.LoadBalancers, func(balancer *schema.LoadBalancer) []tfkit.Object {
		return lists.Each(balancer.Services, func(service cloud.Service) tfkit.Object {
			id := cloud.ServiceID(balancer.ID, service.ListenPort)
			return showService(service).With(tfkit.Object{"id": id, "load_balancer_id": balancer.ID})
		})
	})
}

func serviceOrphans(_ context.Context, _ *cloud.Client, planned tfkit.Object) ([]string, error) {
	port := cmp.Or(planned.Int("listen_port"), defaultPorts[planned.String("protocol")])
	if port == 0 {
		return nil, nil
	}
	return kit.Candidate(planned, cloud.ServiceID(planned.Int("load_balancer_id"), int(port)), "load_balancer_id")
}

// exportService does not spell out the health check that a service gets by default.
func exportService(_ context.Context, _ *cloud.Client, draft *tfkit.Draft) error {
	usualCheck := defaultCheck(draft.String("protocol"), draft.Int("destination_port"))
	usual := showService(cloud.Service{HealthCheck: usualCheck})
	if draft.Is("health_check", usual["health_check"]) {
		draft.Omit("health_check")
	}
	return nil
}

func defaultCheck(protocol string, port int64) *schema.LoadBalancerServiceHealthCheck {
	check := &schema.LoadBalancerServiceHealthCheck{
		Protocol: "tcp", Port: int(port), Interval: 15, Timeout: 10, Retries: 3,
	}
	if protocol != "tcp" {
		check.Protocol = "http"
		check.HTTP = &schema.LoadBalancerServiceHealthCheckHTTP{Path: "/", StatusCodes: defaultCodes}
	}
	return check
}
