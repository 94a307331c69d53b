package hetzner

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

type serverBody struct {
	Name       string     `json:"name"`
	Labels     label.Set  `json:"labels"`
	Type       idOrName   `json:"server_type"`
	Image      idOrName   `json:"image"`
	Location   idOrName   `json:"location"`
	Datacenter idOrName   `json:"datacenter"`
	Start      *bool      `json:"start_after_create"`
	UserData   string     `json:"user_data"`
	Keys       []idOrName `json:"ssh_keys"`
	Group      int64      `json:"placement_group"`
	Volumes    []int64    `json:"volumes"`
	Networks   []int64    `json:"networks"`
	Firewalls  []struct {
		ID int64 `json:"firewall"`
	} `json:"firewalls"`
	PublicNet struct {
		EnableIPv4 *bool `json:"enable_ipv4"`
		EnableIPv6 *bool `json:"enable_ipv6"`
		IPv4       int64 `json:"ipv4"`
		IPv6       int64 `json:"ipv6"`
	} `json:"public_net"`
}

func checkUserData(text string) error {
	if len(text) > 32768 {
		return refuse.InvalidField("Length must be between 0 and 32768.", "user_data") // [live]
	}
	return nil
}

func (b serverBody) validate() error {
	switch {
	case b.Type == "":
		return refuse.MissingField("server_type")
	case b.Image == "":
		return refuse.MissingField("image")
	case repeats(b.Networks):
		return refuse.InvalidField("Networks must be unique.", "networks") // [live]
	case repeats(b.Firewalls):
		return refuse.InvalidField("Firewalls must be unique.", "firewalls") // [live]
	case repeats(b.Volumes):
		return refuse.InvalidField("Volumes must be unique.", "volumes") // [assumed]
	}
	return cmp.Or(servers.validName(b.Name), checkUserData(b.UserData))
}

// wantedIP asks for a Primary IP: the one with the id, or a new one.
type wantedIP struct {
	family string
	id     int64
}

func (b serverBody) wantedIPs() (wanted []wantedIP) {
	if valueOr(b.PublicNet.EnableIPv4, true) {
		wanted = append(wanted, wantedIP{ipv4, b.PublicNet.IPv4})
	}
	if valueOr(b.PublicNet.EnableIPv6, true) {
		wanted = append(wanted, wantedIP{ipv6, b.PublicNet.IPv6})
	}
	return wanted
}

func createServer(c *call, body serverBody) (reply, error) {
	s, err := c.draftServer(body)
	if err != nil {
		return failed(err)
	}
	members, err := c.draftMembers(s, body.Networks)
	if err := cmp.Or(err, c.checkServerLinks(s, body), servers.admit(c, body.Name)); err != nil {
		return failed(err)
	}
	s.base = c.newBase(body.Name, body.Labels)
	c.Servers.add(s)
	for _, wanted := range body.wantedIPs() {
		*s.slot(wanted.family) = c.claimPrimaryIP(wanted, s.ref(), s.Location).ID
	}
	if group := c.PlacementGroups.get(body.Group); group != nil {
		group.admit(s)
	}
	creation := c.start(task{
		command: "create_server", on: []ref{s.ref(), images.ref(s.Image)},
		takes: span{4, 29}, queue: &s.QueueEnd, effect: &finishServer{s.ID}, // [live]
	})
	// The next actions come in the order networks, firewalls, start [live]. Each waits for the one before [assumed].
	next := []*action{}
	for i, id := range body.Networks {
		next = append(next, c.attachServer(s, c.Networks.get(id), members[i], &s.QueueEnd))
	}
	for _, f := range body.Firewalls {
		next = append(next, c.applyToServer(c.Firewalls.get(f.ID), s.ID, true, &s.QueueEnd))
	}
	for _, id := range body.Volumes {
		next = append(next, c.start(attachVolumeTask(id, s.ID, &s.QueueEnd)))
	}
	if valueOr(body.Start, true) {
		next = append(next, c.start(powerTask(s, "start_server", &setPower{ID: s.ID, On: true})))
	}
	return created(obj{"server": s, "action": creation, "next_actions": next, "root_password": c.rootPassword(s.Keys)})
}

// draftServer looks up type, image and keys, in that order [live].
func (c *call) draftServer(body serverBody) (*server, error) {
	t := c.findServerType(body.Type)
	if t == nil {
		return nil, refuse.NotFound("server type not found") // [live]
	}
	i, err := c.bootImage(body.Image, t.Architecture, t.Disk)
	if err != nil {
		return nil, err
	}
	keys, err := c.fingerprints(body.Keys)
	if err != nil {
		return nil, err
	}
	location, err := c.locateServer(t, body)
	if err != nil {
		return nil, err
	}
	return &server{
		Type: t.ID, Image: i.ID, Location: location, Disk: t.Disk, UserData: digest(body.UserData), Keys: keys,
	}, nil
}

func (c *call) fingerprints(keys []idOrName) ([]string, error) {
	found := lists.Each(keys, c.SSHKeys.lookup)
	if slices.Contains(found, nil) {
		return nil, refuse.NotFound(sshKeys.missing) // [live]
	}
	return lists.Each(found, func(k *sshKey) string { return k.Fingerprint }), nil
}

// locateServer takes the location asked for, or that of a given IP or volume [assumed],
// or else the first where the type is available [live].
func (c *call) locateServer(t *serverType, body serverBody) (string, error) {
	wanted := c.wantedPlace(body.Location, body.Datacenter)
	for _, ip := range body.wantedIPs() {
		if p := c.PrimaryIPs.get(ip.id); p != nil {
			wanted = cmp.Or(wanted, idOrName(p.Location))
		}
	}
	for _, v := range lists.Without(lists.Each(body.Volumes, c.Volumes.get), nil) {
		wanted = cmp.Or(wanted, idOrName(v.Location))
	}
	candidates := c.catalog().Locations.rows
	if wanted != "" {
		if candidates = []*location{c.catalog().Locations.lookup(wanted)}; candidates[0] == nil {
			return "", refuse.NotFound("datacenter not found") // [live]
		}
	}
	candidates = lists.Where(candidates, func(l *location) bool { return t.orderable(c, l.Name) })
	if len(candidates) == 0 {
		return "", refuse.Invalid("unsupported location for server type") // [live]
	}
	l := lists.First(candidates, func(l *location) bool { return t.inStock(c, l.Name) })
	if l == nil {
		return "", c.noCapacity()
	}
	return l.Name, nil
}

func (c *call) noCapacity() error {
	const message = "error during placement"
	return c.specOr(
		refuse.Unprocessable("placement_error", message),                           // [spec]
		refuse.New(http.StatusPreconditionFailed, "resource_unavailable", message), // [live]
	)
}

// draftMembers picks the new server's address in each network. A client cannot choose it [spec].
func (c *call) draftMembers(s *server, ids []int64) ([]*member, error) {
	members := make([]*member, len(ids))
	for i, id := range ids {
		n := c.Networks.get(id)
		switch {
		case id == 0:
			return nil, refuse.Internal() // [live]
		case n == nil:
			return nil, refuse.NotFound(fmt.Sprintf("unknown network with ID %d", id)) // [live]
		case len(n.Subnets) == 0:
			return nil, refuse.Invalid("networks must have at least one subnetwork") // [live]
		}
		var err error
		members[i], err = n.draftMember(c, attachBody{}, s.Location)
		if err := cmp.Or(c.fitsBeside(n, ids[:i]), err); err != nil {
			return nil, err
		}
	}
	return members, nil
}

func (c *call) checkServerLinks(s *server, body serverBody) error {
	for _, f := range body.Firewalls {
		if !c.Firewalls.has(f.ID) {
			return refuse.New(http.StatusNotFound, "firewall_not_found", "firewall not found") // [live]
		}
	}
	if len(body.Firewalls) > firewallsPerServer {
		return errTooManyFirewalls
	}
	for _, id := range body.Volumes {
		v, err := volumes.byID(c, id)
		if err != nil {
			return err
		}
		if err := v.attachableIn(s.Location); err != nil {
			return err
		}
	}
	if body.Group != 0 {
		group, err := placementGroups.byID(c, body.Group)
		if err != nil {
			return err
		}
		if err := group.hasRoom(); err != nil {
			return err
		}
	}
	if len(body.wantedIPs())+len(body.Networks) == 0 && valueOr(body.Start, true) {
		return errNoInterface
	}
	return c.checkWantedIPs(body.wantedIPs(), s.Location)
}

type finishServer struct {
	ID int64 `json:"id"`
}

// Selectors are matched when the creation ends [live].
func (e *finishServer) apply(c *call) error { return (&matchSelectors{e.ID}).apply(c) }

func (e *finishServer) undo(c *call) {
	if s := c.Servers.get(e.ID); s != nil {
		c.Servers.remove(s.ID)
		c.returnPrimaryIPs(s.ID, s.IPv4, s.IPv6)
		_ = (&releaseServer{s}).apply(c) // A release cannot fail.
	}
}
