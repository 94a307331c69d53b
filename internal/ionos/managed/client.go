package managed

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/ionos/cloud"
)

// Client is one contract at one endpoint of a service.
type Client struct {
	service  *Service
	location string
	hasToken bool
	conn     *api.Conn
	runtime  *converge.API
	// claims holds the paths of the objects that this process has made.
	claims converge.Claims
	// readers holds a reader for each batched collection.
	readers sync.Map
	// surveys holds the lists of a caller that changes nothing.
	surveys converge.Memo[string, []cloud.Entity]
	// rightBase keeps whether the endpoint serves a collection at all. Any good answer within it shows that.
	rightBase converge.Memo[string, bool]
}

// New returns a client for a location, which may be "". It sends no request.
func New(service *Service, location string, settings api.Settings) (*Client, error) {
	conn, err := api.Connect(service.Product(location), settings, nil)
	if err != nil {
		return nil, err
	}
	return &Client{
		service: service, location: location, hasToken: settings.Token != "", conn: conn, runtime: conn.Runtime,
	}, nil
}

// CheckLogin says so if the service will refuse the credentials.
func (c *Client) CheckLogin() error {
	if c.service.TokenOnly && !c.hasToken {
		return refusedLogin{fmt.Errorf(
			"IONOS's %s API takes no username and password: set the provider's token, or IONOS_TOKEN", c.service.Name)}
	}
	return nil
}

// refusedLogin may hold for one service alone, since they take different kinds of login.
type refusedLogin struct{ error }

func (r refusedLogin) Unwrap() error { return r.error }

func (refusedLogin) Is(target error) bool { return target == converge.ErrNoAccess }

// Fetch returns the API's own answer to a GET.
func (c *Client) Fetch(ctx context.Context, path string) (body []byte, status int, err error) {
	return c.conn.Fetch(ctx, path)
}

// call names the product and its endpoint in a refusal, since paths such as /clusters are in many.
func (c *Client) call(ctx context.Context, request api.Request) (cloud.Props, error) {
	var answer cloud.Props
	_, err := c.conn.Call(ctx, request, &answer)
	if err == nil {
		c.rightBase.Put(topOf(request.Path), true)
	}
	if api.Status(err) != 0 {
		err = fmt.Errorf("the %s API at %s: %w", c.service.Name, c.conn.Base(), err)
	}
	if api.Status(err) == http.StatusUnauthorized {
		err = refusedLogin{cmp.Or(c.CheckLogin(), err)}
	}
	return answer, err
}

// objected reports whether the API turned a write down for what it asks, or for the state that things are in.
func objected(err error) bool {
	switch api.Status(err) {
	case http.StatusBadRequest, http.StatusConflict, http.StatusUnprocessableEntity, http.StatusLocked:
		return true
	}
	return false
}
