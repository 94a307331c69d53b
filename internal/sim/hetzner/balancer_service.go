package hetzner

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type service struct {
	Protocol      string      `json:"protocol"`
	Listen        int         `json:"listen_port"`
	Destination   int         `json:"destination_port"`
	ProxyProtocol bool        `json:"proxyprotocol"`
	HTTP          serviceHTTP `json:"http"`
	Check         healthCheck `json:"health_check"`
}

type serviceHTTP struct {
	Cookie       string  `json:"cookie_name"`
	Lifetime     int     `json:"cookie_lifetime"`
	Idle         int     `json:"timeout_idle"`
	Certificates []int64 `json:"certificates"`
	Redirect     bool    `json:"redirect_http"`
	Sticky       bool    `json:"sticky_sessions"`
}

type healthCheck struct {
	Protocol string    `json:"protocol"`
	Port     int       `json:"port"`
	Interval int       `json:"interval"`
	Timeout  int       `json:"timeout"`
	Retries  int       `json:"retries"`
	HTTP     checkHTTP `json:"http,omitzero"`
}

type checkHTTP struct {
	Domain   *string  `json:"domain"`
	Path     string   `json:"path"`
	Response string   `json:"response"`
	Codes    []string `json:"status_codes"`
	TLS      bool     `json:"tls"`
}

// serviceBody is a service in which every field may be absent.
type serviceBody struct {
	Protocol      *string `json:"protocol"`
	Listen        int     `json:"listen_port"`
	Destination   *int    `json:"destination_port"`
	ProxyProtocol *bool   `json:"proxyprotocol"`
	HTTP          struct {
		Cookie       *string  `json:"cookie_name"`
		Lifetime     *int     `json:"cookie_lifetime"`
		Idle         *int     `json:"timeout_idle"`
		Certificates *[]int64 `json:"certificates"`
		Redirect     *bool    `json:"redirect_http"`
		Sticky       *bool    `json:"sticky_sessions"`
	} `json:"http"`
	Check struct {
		Protocol *string `json:"protocol"`
		Port     *int    `json:"port"`
		Interval *int    `json:"interval"`
		Timeout  *int    `json:"timeout"`
		Retries  *int    `json:"retries"`
		HTTP     struct {
			Domain   *string   `json:"domain"`
			Path     *string   `json:"path"`
			Response *string   `json:"response"`
			Codes    *[]string `json:"status_codes"`
			TLS      *bool     `json:"tls"`
		} `json:"http"`
	} `json:"health_check"`
}

// over changes only the fields that were sent [tests].
func (b serviceBody) over(s service) service {
	set(&s.Protocol, b.Protocol)
	set(&s.Destination, b.Destination)
	set(&s.ProxyProtocol, b.ProxyProtocol)
	set(&s.HTTP.Cookie, b.HTTP.Cookie)
	set(&s.HTTP.Lifetime, b.HTTP.Lifetime)
	set(&s.HTTP.Idle, b.HTTP.Idle)
	set(&s.HTTP.Sticky, b.HTTP.Sticky)
	if s.Protocol != "https" {
		s.HTTP.Certificates, s.HTTP.Redirect = nil, false
	}
	set(&s.HTTP.Certificates, b.HTTP.Certificates)
	set(&s.HTTP.Redirect, b.HTTP.Redirect)
	set(&s.Check.Protocol, b.Check.Protocol)
	set(&s.Check.Port, b.Check.Port)
	set(&s.Check.Interval, b.Check.Interval)
	set(&s.Check.Timeout, b.Check.Timeout)
	set(&s.Check.Retries, b.Check.Retries)
	s.Check.HTTP.Domain = cmp.Or(b.Check.HTTP.Domain, s.Check.HTTP.Domain)
	set(&s.Check.HTTP.Path, b.Check.HTTP.Path)
	set(&s.Check.HTTP.Response, b.Check.HTTP.Response)
	set(&s.Check.HTTP.Codes, b.Check.HTTP.Codes)
	set(&s.Check.HTTP.TLS, b.Check.HTTP.TLS)
	return s
}

// defaults is the service before the request's fields are laid over it.
func (b serviceBody) defaults() service {
	s := service{
		Listen: b.Listen,
		HTTP:   serviceHTTP{Cookie: "HCLBSTICKY", Lifetime: 300, Idle: 50}, // [spec]
		Check: healthCheck{ // [tests]
			Protocol: "tcp", Interval: 15, Timeout: 10, Retries: 3,
			HTTP: checkHTTP{Domain: new(""), Path: "/", Codes: []string{"2??", "3??"}},
		},
	}
	if protocol := valueOr(b.Protocol, ""); protocol != "tcp" {
		s.Listen = cmp.Or(s.Listen, map[string]int{"http": 80, "https": 443}[protocol]) // [assumed]
		s.Destination, s.Check.Protocol = 80, "http"                                    // For https too [tests].
	}
	s.Check.Port = valueOr(b.Destination, s.Destination)
	return s
}

func (s service) check(c *call) error {
	switch {
	case s.Check.Timeout > s.Check.Interval:
		return refuse.InvalidField("The timeout must not exceed the interval.", "health_check.timeout") // [report]
	case s.HTTP.Redirect && s.Protocol != "https":
		return refuse.InvalidField("Only an https service can redirect.", "http.redirect_http") // [spec]
	case len(s.HTTP.Certificates) > 0 && s.Protocol == "http":
		return refuse.InvalidField("Only an https service has certificates.", "http.certificates") // [spec]
	case slices.Contains(lists.Each(s.HTTP.Certificates, c.Certificates.get), nil):
		return refuse.NotFound("certificate not found") // [assumed]
	}
	return cmp.Or( // [spec]
		validate.OneOf("protocol", s.Protocol, "tcp", "http", "https"),
		validate.Between("listen_port", s.Listen, 1, 65535),
		validate.Between("destination_port", s.Destination, 1, 65535),
		validate.Length("http.cookie_name", s.HTTP.Cookie, 1, 100),
		validate.Between("http.cookie_lifetime", s.HTTP.Lifetime, 30, 86400),
		validate.OneOf("health_check.protocol", s.Check.Protocol, "tcp", "http"),
		validate.Between("health_check.port", s.Check.Port, 1, 65535),
		validate.Between("health_check.interval", s.Check.Interval, 3, 60),
		validate.Between("health_check.timeout", s.Check.Timeout, 1, 60),
		validate.Between("health_check.retries", s.Check.Retries, 1, 5),
		validate.Length("health_check.http.path", s.Check.HTTP.Path, 1, 256),
	)
}

func (s service) render(c *call) obj {
	s.Check.HTTP.Codes = unordered(c, s.Check.HTTP.Codes)
	if s.Check.Protocol == "tcp" {
		s.Check.HTTP = checkHTTP{}
	}
	fields := obj{
		"protocol": s.Protocol, "listen_port": s.Listen, "destination_port": s.Destination,
		"proxyprotocol": s.ProxyProtocol, "health_check": s.Check,
	}
	if s.Protocol != "tcp" {
		s.HTTP.Certificates = unordered(c, s.HTTP.Certificates)
		fields["http"] = s.HTTP
	}
	return fields
}

func (b *balancer) certificates() []int64 {
	ids := slices.Concat(lists.Each(b.Services, func(s service) []int64 { return s.HTTP.Certificates })...)
	slices.Sort(ids)
	return slices.Compact(ids)
}

// serviceAt is the index of the service on a port, which is its key [spec].
func (b *balancer) serviceAt(port int) (int, error) {
	i := slices.IndexFunc(b.Services, func(s service) bool { return s.Listen == port })
	if i < 0 {
		return i, refuse.NotFound("service not found") // [assumed]
	}
	return i, nil
}

// allows checks a service as one beside the others.
func (b balancer) allows(c *call, s service) error {
	b.Services = append(lists.Where(b.Services, func(other service) bool { return other.Listen != s.Listen }), s)
	return cmp.Or(s.check(c), b.withinLimits(c))
}

func (b *balancer) draftService(c *call, body serviceBody) (service, error) {
	s := body.over(body.defaults())
	if _, err := b.serviceAt(s.Listen); err == nil {
		return s, refuse.New( // [spec]
			http.StatusPreconditionFailed, "source_port_already_used", "source port is already used",
		)
	}
	return s, b.allows(c, s)
}

type addService struct {
	Balancer int64       `json:"load_balancer"`
	Service  serviceBody `json:"service"`
}

func (e *addService) check(c *call) error {
	return c.Balancers.try(e.Balancer, func(b *balancer) error {
		_, err := b.draftService(c, e.Service)
		return err
	})
}

func (e *addService) apply(c *call) error {
	return c.Balancers.change(e.Balancer, func(b *balancer) {
		b.Services = append(b.Services, e.Service.over(e.Service.defaults()))
	})
}

// onService runs a check or a change on the service that the request names.
func (e *addService) onService(c *call, do func(b *balancer, i int) error) error {
	return c.Balancers.try(e.Balancer, func(b *balancer) error {
		i, err := b.serviceAt(e.Service.Listen)
		if err != nil {
			return err
		}
		return do(b, i)
	})
}

type updateService addService

func (e *updateService) check(c *call) error {
	return (*addService)(e).onService(c, func(b *balancer, i int) error {
		return b.allows(c, e.Service.over(b.Services[i]))
	})
}

func (e *updateService) apply(c *call) error {
	return (*addService)(e).onService(c, func(b *balancer, i int) error {
		b.Services[i] = e.Service.over(b.Services[i])
		return nil
	})
}

type deleteService addService

func (e *deleteService) check(c *call) error {
	return (*addService)(e).onService(c, func(*balancer, int) error { return nil })
}

func (e *deleteService) apply(c *call) error {
	return (*addService)(e).onService(c, func(b *balancer, i int) error {
		b.Services = slices.Delete(b.Services, i, i+1)
		return nil
	})
}
