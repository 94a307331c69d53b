package hetzner

import (
	"cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type placementGroup struct {
	base
	Servers []int64 `json:"servers,omitempty"`
}

var placementGroups = kind[*placementGroup]{
	noun: "placement_group", plural: "placement_groups", conflicts: true,
	table: func(w *world) *table[*placementGroup] { return &w.PlacementGroups },
	filters: map[string]func(*call, *placementGroup) string{
		"type": func(*call, *placementGroup) string { return "spread" },
	},
}

const (
	groupsPerProject = 50 // [live]
	serversPerGroup  = 10 // [docs]
)

func placementGroupRoutes(r router) {
	placementGroups.routes(r)
	onCreate(r, placementGroups, createPlacementGroup)
	onUpdate(r, placementGroups, placementGroups.update)
	onDelete(r, placementGroups, deletePlacementGroup)
	onServerAction(r, "add_to_placement_group", addToGroup)
	onServerAction(r, "remove_from_placement_group", removeFromGroup)
}

func (g *placementGroup) render(c *call) obj {
	return g.with(obj{"type": "spread", "servers": unordered(c, g.Servers)})
}

func createPlacementGroup(c *call, body struct {
	Name   string    `json:"name"`
	Type   string    `json:"type"`
	Labels label.Set `json:"labels"`
}) (reply, error) {
	if err := cmp.Or(validate.OneOf("type", body.Type, "spread"), placementGroups.admit(c, body.Name)); err != nil {
		return failed(err)
	}
	if _, lifted := c.env.Conditions.Quotas[placementGroups.noun]; !lifted &&
		len(c.PlacementGroups.rows) >= groupsPerProject {
		return failed(refuse.OverLimit("placement_group_limit", "placement group limit exceeded"))
	}
	g := &placementGroup{base: c.newBase(body.Name, body.Labels)}
	c.PlacementGroups.add(g)
	return created(obj{"placement_group": g})
}

// deletePlacementGroup succeeds with members, which lose the group [live].
func deletePlacementGroup(c *call, g *placementGroup) (reply, error) {
	for _, s := range lists.Without(lists.Each(g.Servers, c.Servers.get), nil) {
		s.Group = 0
	}
	c.PlacementGroups.remove(g.ID)
	return noContent()
}

func (g *placementGroup) hasRoom() error {
	if len(g.Servers) >= serversPerGroup {
		return refuse.ServiceError("placement group " + decimal(g.ID) + " contains already 10 servers") // [assumed]
	}
	return nil
}

func (g *placementGroup) admit(s *server) { s.Group, g.Servers = g.ID, append(g.Servers, s.ID) }

func (c *call) leaveGroup(s *server) {
	if g := c.PlacementGroups.get(s.Group); g != nil {
		g.Servers = lists.Without(g.Servers, s.ID)
	}
	s.Group = 0
}

func addToGroup(c *call, s *server, body struct {
	Group int64 `json:"placement_group"`
}) (reply, error) {
	join := &joinGroup{s.ID, body.Group}
	if err := cmp.Or(join.check(c), s.mustBeOff(c)); err != nil {
		return failed(err)
	}
	return c.accept(task{
		command: "add_to_placement_group", on: []ref{s.ref(), placementGroups.ref(body.Group)},
		takes: span{7, 7}, queue: &s.QueueEnd, effect: join, // [live]
	})
}

type joinGroup struct {
	Server int64 `json:"server"`
	Group  int64 `json:"group"`
}

func (e *joinGroup) check(c *call) error {
	g, err := placementGroups.byID(c, e.Group)
	if err != nil {
		return err
	}
	if s := c.Servers.get(e.Server); s != nil && s.Group != 0 {
		return refuse.Unprocessable("already_in_placement_group", "server is already in a placement group") // [live]
	}
	return g.hasRoom()
}

func (e *joinGroup) apply(c *call) error {
	return c.Servers.change(e.Server, func(s *server) {
		c.PlacementGroups.get(e.Group).admit(s)
		s.boot() // It is left running [tests].
	})
}

// removeFromGroup works on a running server, and on one in no group [live].
func removeFromGroup(c *call, s *server, _ none) (reply, error) {
	return c.accept(task{
		command: "remove_from_placement_group", on: []ref{s.ref()}, takes: briefly, effect: &leaveGroup{s.ID},
	})
}

type leaveGroup struct {
	Server int64 `json:"server"`
}

func (e *leaveGroup) apply(c *call) error { return c.Servers.change(e.Server, c.leaveGroup) }
