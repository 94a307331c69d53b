package hetzner

import (
	"time"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

// The rule is specified [spec]; the wording comes from users [report].
var errNoInterface = refuse.Invalid("no public or private network interfaces found, cannot start server")

func serverPowerRoutes(r router) {
	// A reboot or a reset starts a stopped server [live].
	for name, command := range map[string]string{
		"poweron": "start_server", "reboot": "reboot_server", "reset": "reset_server",
	} {
		onServerAction(r, name, func(c *call, s *server, _ none) (reply, error) {
			return c.accept(powerTask(s, command, &setPower{ID: s.ID, On: true, Restart: name != "poweron"}))
		})
	}
	onServerAction(r, "poweroff", func(c *call, s *server, _ none) (reply, error) {
		return c.accept(powerTask(s, "stop_server", &setPower{ID: s.ID}))
	})
	onServerAction(r, "shutdown", func(c *call, s *server, _ none) (reply, error) {
		t := powerTask(s, "shutdown_server", &signalShutdown{s.ID})
		t.takes = span{1, 1} // [live]
		return c.accept(t)
	})
}

// powerTask queues behind the server's other work, so the last one decides [live].
func powerTask(s *server, command string, e effect) task {
	return task{command: command, on: []ref{s.ref()}, takes: span{3, 10}, queue: &s.QueueEnd, effect: e} // [assumed]
}

// setPower succeeds on a server that is in the wanted state already [assumed].
type setPower struct {
	ID      int64 `json:"id"`
	On      bool  `json:"on"`
	Restart bool  `json:"restart,omitempty"`
}

func (e *setPower) check(c *call) error {
	if s := c.Servers.get(e.ID); s != nil && e.On && !s.hasInterface() {
		return errNoInterface
	}
	return nil
}

func (e *setPower) apply(c *call) error {
	return c.Servers.change(e.ID, func(s *server) {
		if e.On && (e.Restart || !s.On) {
			s.boot()
		}
		s.On = e.On
	})
}

func (s *server) hasInterface() bool { return s.isPublic() || len(s.Networks) > 0 }

// boot uses up the rescue system [spec].
func (s *server) boot() {
	s.On, s.RescueUntil = s.hasInterface(), time.Time{}
	s.Boots++
}

// signalShutdown succeeds long before the server is off [live], and the guest may ignore it [spec].
type signalShutdown struct {
	ID int64 `json:"id"`
}

func (e *signalShutdown) apply(c *call) error {
	return c.Servers.change(e.ID, func(s *server) {
		if !c.env.Conditions.Switches[switchDeafGuests] {
			c.after(span{12, 12}, &haltGuest{s.ID, s.Boots}) // [live]
		}
	})
}

type haltGuest struct {
	ID    int64 `json:"id"`
	Boots int   `json:"boots"`
}

func (e *haltGuest) apply(c *call) error {
	return c.Servers.change(e.ID, func(s *server) { s.On = s.On && s.Boots != e.Boots })
}
