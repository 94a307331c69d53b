package cloud

import (
	"context"
	"fmt"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// Service is a load balancer's service as wanted. Its nil parts, and the zero values
// that the API does not accept, are left to the API.
type Service = schema.LoadBalancerService

// ServiceOn returns a balancer's service on a port, or nil.
func ServiceOn(balancer *schema.LoadBalancer, port int) *Service {
	return first(balancer.Services, func(service Service) bool { return service.ListenPort == port })
}

// ServiceID is the id of a service.
func ServiceID(balancer int64, port int) string { return fmt.Sprintf("%d__%d", balancer, port) }

func serviceBody(want Service, live *Service) fields {
	body := fields{"protocol": want.Protocol, "listen_port": want.ListenPort, "proxyprotocol": want.Proxyprotocol}.
		with("destination_port", want.DestinationPort)
	if h := want.HTTP; h != nil && want.Protocol != "tcp" {
		http := fields{"sticky_sessions": h.StickySessions}.with("cookie_name", h.CookieName).
			with("cookie_lifetime", h.CookieLifetime).with("timeout_idle", h.TimeoutIdle)
		if want.Protocol == "https" {
			http["certificates"], http["redirect_http"] = h.Certificates, h.RedirectHTTP
		}
		body["http"] = http
	}
	if h := want.HealthCheck; h != nil {
		check := fields{
			"protocol": h.Protocol, "port": h.Port, "interval": h.Interval, "timeout": h.Timeout, "retries": h.Retries,
		}
		if probe := h.HTTP; probe != nil && h.Protocol != "tcp" {
			var domain any
			if probe.Domain != "" || Value(Value(Value(live).HealthCheck).HTTP).Domain != "" {
				domain = probe.Domain // Null would leave one in place.
			}
			check["http"] = fields{
				"domain":       domain,
				"response":     probe.Response,
				"tls":          probe.TLS,
				"path":         probe.Path,
				"status_codes": probe.StatusCodes,
			}
		}
		body["health_check"] = check
	}
	return body
}

func updateService(body fields, port int) action[schema.LoadBalancer] {
	return action[schema.LoadBalancer]{
		name: "update_service", body: body, mayDiffer: true,
		done: func(live *schema.LoadBalancer) bool { return body.heldBy(ServiceOn(live, port)) },
	}
}

// AddService adds a service.
func (c *Client) AddService(ctx context.Context, id int64, want Service) (*schema.LoadBalancer, error) {
	serviceID := ServiceID(id, want.ListenPort)
	live, err := c.LoadBalancers.add(ctx, id,
		piece{serviceID, serviceID, fmt.Sprint("a service on port ", want.ListenPort)}, action[schema.LoadBalancer]{
			name: "add_service",
			body: serviceBody(want, nil),
			done: func(live *schema.LoadBalancer) bool { return ServiceOn(live, want.ListenPort) != nil },
		})
	return live, c.nameCertificate(ctx, want, err)
}

// UpdateService changes a service.
func (c *Client) UpdateService(ctx context.Context, id int64, want Service) (*schema.LoadBalancer, error) {
	s := updateService(serviceBody(want, nil), want.ListenPort)
	s.body = bodyFrom[schema.LoadBalancer](func(live *schema.LoadBalancer) any {
		return serviceBody(want, ServiceOn(live, want.ListenPort))
	})
	live, err := c.LoadBalancers.edit(ctx, id, s)
	return live, c.nameCertificate(ctx, want, err)
}

// nameCertificate says which certificate a bare "not found" is about.
func (c *Client) nameCertificate(ctx context.Context, want Service, err error) error {
	if says(err, "not found") {
		for _, id := range Value(want.HTTP).Certificates {
			if _, errRead := c.Certificates.Live(ctx, id); converge.Gone(errRead) {
				return fmt.Errorf("certificate %d does not exist: %w", id, err)
			}
		}
	}
	return err
}

// DeleteService removes a service.
func (c *Client) DeleteService(ctx context.Context, id int64, port int) error {
	_, err := c.LoadBalancers.change(ctx, id, action[schema.LoadBalancer]{
		name: "delete_service",
		body: fields{"listen_port": port},
		done: func(live *schema.LoadBalancer) bool { return ServiceOn(live, port) == nil },
	})
	return err
}
