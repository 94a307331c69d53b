package hetzner

import (
	"cmp"
	"fmt"
	"time"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

func serverActionRoutes(r router) {
	onAction(r, servers, "change_protection", protectServer)
	onServerAction(r, "change_type", changeServerType)
	onServerAction(r, "rebuild", rebuildServer)
	onServerAction(r, "enable_rescue", enableRescue)
	onServerAction(r, "attach_iso", attachISO)
	onServerAction(r, "reset_password", resetRootPassword)
	onServerAction(r, "request_console", requestConsole)
	onServerAction(r, "change_dns_ptr", changeServerPointer)
	for name, change := range map[string]changeServer{
		"disable_rescue": {Rescue: new(false)},
		"enable_backup":  {Backups: new(true)},
		"disable_backup": {Backups: new(false)},
		"detach_iso":     {ISO: new(int64(0))}, // It succeeds with no ISO too [spec].
	} {
		onServerAction(r, name, func(c *call, s *server, _ none) (reply, error) {
			return c.accept(s.task(name, briefly, change))
		})
	}
}

// briefly is the time of small actions that nobody has measured [assumed].
var briefly = span{1, 3}

// changeServer sets the fields that are not nil.
type changeServer struct {
	ID       int64   `json:"id"`
	Type     *int64  `json:"type,omitempty"`
	Disk     *int    `json:"disk,omitempty"`
	Image    *int64  `json:"image,omitempty"`
	UserData *string `json:"user_data,omitempty"`
	ISO      *int64  `json:"iso,omitempty"`
	Rescue   *bool   `json:"rescue,omitempty"`
	Backups  *bool   `json:"backups,omitempty"`
	Boot     bool    `json:"boot,omitempty"`
}

func (s *server) task(command string, takes span, change changeServer) task {
	change.ID = s.ID
	return task{command: command, on: []ref{s.ref()}, takes: takes, queue: &s.QueueEnd, effect: &change}
}

func (e *changeServer) apply(c *call) error {
	return c.Servers.change(e.ID, func(s *server) {
		set(&s.Type, e.Type)
		set(&s.Disk, e.Disk)
		if e.Image != nil {
			s.Image, s.rebuilds = *e.Image, s.rebuilds+1
		}
		set(&s.UserData, e.UserData)
		set(&s.ISO, e.ISO)
		set(&s.Backups, e.Backups)
		if !valueOr(e.Backups, true) {
			c.dropBackups(s.ID) // [spec]
		}
		if e.Rescue != nil {
			s.setRescue(c, *e.Rescue)
		}
		if e.Boot {
			s.boot()
		}
	})
}

// setRescue lasts an hour [spec]. That is a time for people, so speed does not shorten it.
func (s *server) setRescue(c *call, on bool) {
	if s.RescueUntil = (time.Time{}); on {
		s.RescueUntil = c.env.Now.Add(time.Hour)
		c.Queue.At(c.env, s.RescueUntil, event{effect: &expireRescue{s.ID}})
	}
}

type expireRescue struct {
	ID int64 `json:"id"`
}

func (e *expireRescue) apply(c *call) error {
	return c.Servers.change(e.ID, func(s *server) {
		if !s.RescueUntil.After(c.env.Now) {
			s.RescueUntil = time.Time{}
		}
	})
}

func protectServer(c *call, s *server, body struct {
	Delete  *bool `json:"delete"`
	Rebuild *bool `json:"rebuild"`
}) (reply, error) {
	if valueOr(body.Delete, s.Protected) != valueOr(body.Rebuild, s.Protected) {
		return failed(refuse.InvalidField( // [spec]
			"'delete' and 'rebuild' field required to be the same value", "delete", "rebuild",
		))
	}
	return servers.protect(c, s, protectionBody{body.Delete})
}

func changeServerType(c *call, s *server, body struct {
	Type        idOrName `json:"server_type"`
	UpgradeDisk bool     `json:"upgrade_disk"`
}) (reply, error) {
	t := c.findServerType(body.Type)
	if t == nil {
		return failed(refuse.NotFound("server type not found"))
	}
	// A firewall being applied locked the server for this too [report].
	if err := cmp.Or(c.serverLock(s.ID, "apply_firewall"), s.mustBeOff(c)); err != nil {
		return failed(err)
	}
	switch {
	case !t.orderable(c, s.Location):
		return failed(refuse.Unprocessable( // [spec]
			"invalid_server_type", "server type is deprecated or not offered in this location",
		))
	case t.Disk < s.Disk:
		return failed(refuse.Unprocessable( // [spec]
			"invalid_server_type", "server type has a smaller disk than the server",
		))
	case t.Architecture != s.kind(c).Architecture:
		return failed(refuse.Unprocessable("invalid_server_type", "server type has another architecture")) // [assumed]
	case !t.inStock(c, s.Location):
		return failed(c.noCapacity())
	}
	change := changeServer{Type: &t.ID, Boot: true} // The server starts afterwards [live].
	if body.UpgradeDisk {
		change.Disk = &t.Disk // Without it, a later downgrade stays possible [spec].
	}
	return c.accept(s.task("change_server_type", span{30, 120}, change)) // [assumed]
}

// rebuildServer keeps the power state [assumed], and the user data unless given new [spec].
func rebuildServer(c *call, s *server, body struct {
	Image    idOrName `json:"image"`
	UserData *string  `json:"user_data"`
}) (reply, error) {
	if s.Protected {
		return failed(refuse.Protected("server rebuild is protected")) // [tests]
	}
	i, err := c.bootImage(body.Image, s.kind(c).Architecture, s.Disk)
	if err := cmp.Or(checkUserData(valueOr(body.UserData, "")), err); err != nil {
		return failed(err)
	}
	change := changeServer{Image: &i.ID}
	if body.UserData != nil {
		change.UserData = new(digest(*body.UserData))
	}
	a := c.start(s.task("rebuild_server", span{15, 40}, change)) // [assumed]
	return created(obj{"action": a, "root_password": c.rootPassword(s.Keys)})
}

// enableRescue does not reboot [spec].
func enableRescue(c *call, s *server, body struct {
	Type string     `json:"type"`
	Keys []idOrName `json:"ssh_keys"`
}) (reply, error) {
	_, err := c.fingerprints(body.Keys)
	if err := cmp.Or(
		validate.OneOf("type", cmp.Or(body.Type, "linux64"), "linux64"), err, c.serverLock(s.ID, "apply_firewall"),
	); err != nil {
		return failed(err)
	}
	a := c.start(s.task("enable_rescue", briefly, changeServer{Rescue: new(true)}))
	return created(obj{"action": a, "root_password": c.password()})
}

// attachISO replaces the current one [spec].
func attachISO(c *call, s *server, body struct {
	ISO idOrName `json:"iso"`
}) (reply, error) {
	i := c.catalog().ISOs.lookup(body.ISO)
	if i == nil {
		return failed(refuse.NotFound("iso not found"))
	}
	if i.Architecture != "" && i.Architecture != s.kind(c).Architecture {
		return failed(refuse.InvalidField("iso has another architecture than the server", "iso")) // [assumed]
	}
	return c.accept(s.task("attach_iso", briefly, changeServer{ISO: &i.ID}))
}

func resetRootPassword(c *call, s *server, _ none) (reply, error) {
	if s.status(c) != "running" {
		return failed(refuse.ServiceError("server must be running for this action")) // [spec]
	}
	return created(obj{
		"action": c.start(s.task("reset_password", briefly, changeServer{})), "root_password": c.password(),
	})
}

// requestConsole names a host that cannot exist: there is no console behind it.
func requestConsole(c *call, s *server, _ none) (reply, error) {
	return created(obj{
		"action":  c.start(task{command: "request_console", on: []ref{s.ref()}}),
		"wss_url": fmt.Sprintf("wss://console.invalid/?server_id=%d", s.ID), "password": c.password(),
	})
}
