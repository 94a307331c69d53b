package cloud

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// The power states that last.
const (
	Running = "running"
	Off     = "off"
)

// DefaultGrace is how long a graceful shutdown may take unless the user says otherwise.
const DefaultGrace = time.Minute

var (
	powerOn  = setting[schema.Server]("poweron", nil, fields{"status": Running})
	powerOff = setting[schema.Server]("poweroff", nil, fields{"status": Off})
	reboot   = command[schema.Server]{name: "reboot", listedAs: "reboot_server"}
	reset    = command[schema.Server]{name: "reset", listedAs: "reset_server"}
)

// Power returns the lasting state that a status is or leads to.
func Power(status string) string {
	if status == Off || status == "stopping" {
		return Off
	}
	return Running
}

// HasPublicIP reports whether a server has a public address of either version.
func HasPublicIP(server *schema.Server) bool {
	return server.PublicNet.IPv4.ID != 0 || server.PublicNet.IPv6.ID != 0
}

// CanStart reports whether a server has an interface, without which the API will not start it.
func CanStart(server *schema.Server) bool { return HasPublicIP(server) || len(server.PrivateNet) > 0 }

// NeverStarted reports whether a server was created stopped and has been so ever since.
func (c *Client) NeverStarted(ctx context.Context, id int64) (bool, error) {
	history, err := c.recentActions(ctx, c.Servers.at(id), c.Servers.reference(id), url.Values{})
	ran := func(command string) bool {
		return slices.ContainsFunc(history, func(action schema.Action) bool {
			return action.Command == command && action.Error == nil
		})
	}
	return ran("create_server") && !ran("start_server"), err
}

// SwitchServer runs one of poweron, poweroff, reboot and reset.
func (c *Client) SwitchServer(ctx context.Context, id int64, name string) error {
	for _, s := range []request[schema.Server]{powerOn, powerOff, reboot, reset} {
		if s.sent().name == name {
			_, err := c.Servers.change(ctx, id, s)
			return err
		}
	}
	return fmt.Errorf("no power action is called %q", name)
}

// shutDown asks the guest to stop, and returns the server when it has or the grace is over.
func (c *Client) shutDown(ctx context.Context, live *schema.Server, grace time.Duration) (_ *schema.Server, err error) {
	if live.Status == Off {
		return live, nil
	}
	id := live.ID
	if _, err := c.Servers.send(ctx, id,
		command[schema.Server]{name: "shutdown", listedAs: "shutdown_server"}); err != nil {
		return nil, err
	}
	c.stopping.Take(subject(c.Servers.key, id))
	defer c.stopping.Release(subject(c.Servers.key, id))
	err = c.api.Until(ctx, c.Servers.label(id)+" to shut down", grace, func(ctx context.Context) (bool, error) {
		live, err = c.Servers.Live(ctx, id)
		return err == nil && live.Status == Off, err
	})
	if errors.As(err, new(*converge.Timeout)) && ctx.Err() == nil && live != nil {
		converge.Warn(ctx, "A server did not shut down in time", fmt.Sprintf(
			"Server %q was still running %s after the request to shut down, so its power was cut. "+
				"The server's shutdown_timeout sets how long to wait.", live.Name, grace))
		return live, nil
	}
	return live, err
}

// stop powers a server off, gracefully if the guest allows.
func (c *Client) stop(grace time.Duration) step[schema.Server] {
	return procedure[schema.Server]{run: func(ctx context.Context, live *schema.Server) (*schema.Server, error) {
		live, err := c.shutDown(ctx, live, grace)
		if err != nil {
			return nil, err
		}
		return c.Servers.ensure(ctx, live, powerOff)
	}}
}

// thenPower runs work that may stop or start a server, and leaves the server in a
// power state, also after a failure or an interrupt. One with no interface stays off.
func (c *Client) thenPower(
	ctx context.Context, id int64, state string, grace time.Duration,
	work func(context.Context) (*schema.Server, error),
) (*schema.Server, error) {
	live, failure := work(ctx)
	if converge.Gone(failure) {
		return nil, failure
	}
	var err error
	if failure != nil || ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = converge.Linger(ctx)
		defer cancel()
		// A stop that is still under way would undo the start.
		if err = c.Servers.settle(ctx, id); err == nil {
			live, err = c.Servers.until(ctx, id, "finish stopping", func(live *schema.Server) bool {
				return live.Status != "stopping"
			})
		}
	}
	if err == nil {
		live, err = c.Servers.ensure(ctx, live, when(state == Off, c.stop(grace)),
			when(state == Running && CanStart(live), powerOn))
	}
	if err != nil && failure != nil {
		return nil, fmt.Errorf("%w. The server could not be put back to %q either: %s", failure, state, err.Error())
	}
	return live, errors.Join(failure, err)
}

// whileOff does work for which the API wants another resource's server stopped,
// and then restores its power.
func (c *Client) whileOff(ctx context.Context, id int64, work func(context.Context) error) error {
	return c.Servers.hold(ctx, id, func(ctx context.Context) error {
		live, err := c.Servers.Live(ctx, id)
		if err != nil {
			return err
		}
		state := Power(live.Status)
		if c.stranded.Release(text(id)) {
			state = Running
		}
		live, err = c.thenPower(ctx, id, state, DefaultGrace, func(ctx context.Context) (*schema.Server, error) {
			if _, err := c.Servers.ensure(ctx, live, c.stop(DefaultGrace)); err != nil {
				return nil, err
			}
			if err := work(ctx); err != nil {
				return nil, err
			}
			return c.Servers.Live(ctx, id)
		})
		if err == nil && state == Running && !CanStart(live) {
			c.stranded.Take(text(id))
		}
		return err
	})
}
