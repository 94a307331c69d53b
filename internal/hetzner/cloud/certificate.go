package cloud

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// Certificate is a certificate as wanted: managed if it has domains, else uploaded.
type Certificate struct {
	Named
	Chain, Key string
	Domains    []string
	// Equal reports whether a certificate has this content.
	Equal func(*schema.Certificate) bool
}

// SaveCertificate creates a certificate or updates its name and labels. A managed one returns once it is issued.
func (c *Client) SaveCertificate(ctx context.Context, want Certificate) (*schema.Certificate, error) {
	body := fields{"type": "uploaded", "certificate": want.Chain, "private_key": want.Key}
	if len(want.Domains) > 0 {
		body = fields{"type": "managed", "domain_names": want.Domains}
	}
	issuing := want.ID == 0 && len(want.Domains) > 0
	return c.Certificates.save(ctx, want.ID, creation[schema.Certificate]{
		name: want.Name, labels: want.Labels, body: body,
		equal: want.Equal, twin: want.Equal, settle: c.Certificates.settle,
	},
		when(issuing, procedure[schema.Certificate]{run: c.awaitIssuance}),
		put[schema.Certificate](want.fields()),
	)
}

// awaitIssuance never orders again: Let's Encrypt allows few failures an hour, and the cause is rarely one that passes.
func (c *Client) awaitIssuance(ctx context.Context, live *schema.Certificate) (*schema.Certificate, error) {
	decided := c.Certificates.waitTo("be issued", func(live *schema.Certificate) bool {
		return slices.Contains([]string{"completed", "failed"}, Value(live.Status).Issuance)
	})
	live, err := c.Certificates.ensure(ctx, live, decided)
	if err != nil || live.Status.Issuance == "completed" {
		return live, err
	}
	cause := Value(live.Status.Error)
	return nil, fmt.Errorf("the certificate could not be issued: %s (%s). It was ordered once only, "+
		"since Let's Encrypt limits failures. Each domain needs a primary zone at Hetzner that it is delegated to",
		cause.Message, cause.Code)
}

// RenewCertificate puts new content in a certificate's place with no gap in service. The API
// cannot change content and names are unique, so the new one has another name until the old one is gone.
func (c *Client) RenewCertificate(ctx context.Context, want Certificate) (*schema.Certificate, error) {
	old, err := c.Certificates.Live(ctx, want.ID)
	if err != nil {
		return nil, err
	}
	next := want
	content := sha256.Sum256([]byte(want.Chain + strings.Join(want.Domains, " ")))
	next.ID, next.Name = 0, fmt.Sprintf("renewal-of-%d-%x", old.ID, content[:4])
	// That name proves a certificate to be from an earlier try at this very renewal.
	renewed, err := c.Certificates.Named(ctx, next.Name)
	if err == nil && Value(renewed.Status).Issuance == "failed" {
		err = errors.Join(c.Certificates.Delete(ctx, renewed.ID), converge.ErrNotFound)
	}
	if converge.Gone(err) {
		renewed, err = c.SaveCertificate(ctx, next)
	}
	if err == nil {
		err = c.swapCertificate(ctx, old, renewed.ID)
	}
	if err != nil {
		return nil,
			fmt.Errorf("%w. The old certificate is still there, and the next apply picks up %q if that exists",
				converge.Needed(err), next.Name)
	}
	// From the delete on, only finishing gets the new id into the state.
	ctx, cancel := converge.Linger(ctx)
	defer cancel()
	if err := c.DeleteCertificate(ctx, old.ID); err != nil {
		return nil, err
	}
	return c.Certificates.edit(ctx, renewed.ID, put[schema.Certificate](want.fields()))
}

func (c *Client) swapCertificate(ctx context.Context, old *schema.Certificate, renewed int64) error {
	for _, user := range old.UsedBy {
		_, err := c.LoadBalancers.edit(ctx, user.ID,
			procedure[schema.LoadBalancer]{run: func(ctx context.Context,
				live *schema.LoadBalancer) (*schema.LoadBalancer, error) {
				var steps []step[schema.LoadBalancer]
				for _, service := range live.Services {
					if ids := Value(service.HTTP).Certificates; slices.Contains(ids, old.ID) {
						// Left out, redirect_http and sticky_sessions may go back to the specification's default.
						http := *service.HTTP
						http.Certificates = append(lists.Without(ids, old.ID, renewed), renewed)
						service.HTTP, service.HealthCheck = &http, nil
						steps = append(steps, updateService(serviceBody(service, nil), service.ListenPort))
					}
				}
				return c.LoadBalancers.ensure(ctx, live, steps...)
			}})
		if converge.UnlessGone(err) != nil {
			return err
		}
	}
	return nil
}

// DeleteCertificate deletes a certificate once no service uses it.
func (c *Client) DeleteCertificate(ctx context.Context, id int64) error {
	inUse := func(err error) bool { return says(err, "in use") }
	return c.Certificates.removeWhenFree(ctx, id, inUse,
		func(ctx context.Context, live *schema.Certificate) (users []string, _ error) {
			for _, user := range live.UsedBy {
				balancer, err := c.LoadBalancers.Live(ctx, user.ID)
				if converge.UnlessGone(err) != nil {
					return nil, err
				}
				for _, service := range Value(balancer).Services {
					if slices.Contains(Value(service.HTTP).Certificates, id) {
						users = append(users, fmt.Sprintf("the service on port %d of %s", service.ListenPort,
							c.LoadBalancers.blocker(ctx, user.ID)))
					}
				}
			}
			return users, nil
		})
}
