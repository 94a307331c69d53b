package cloud

import (
	"context"
	"slices"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/lists"
)

// Server is a server as declared.
type Server struct {
	Named
	Type, Image, Location string
	SSHKeys               []string
	UserData              string
	PublicNet             PublicNet
	Networks              []Attachment
	Firewalls             []int64
	PlacementGroup        int64
	ISO, Rescue           string
	KeepDisk, Backups     bool
	Protected             bool
	// Power is [Running] or [Off].
	Power string
	Grace time.Duration
}

// CreateServer makes a server. What a first boot should find is in place before it starts.
func (c *Client) CreateServer(ctx context.Context, want Server) (live *schema.Server, err error) {
	keys, err := c.keyIDs(ctx, want.SSHKeys)
	if err != nil {
		return nil, err
	}
	public := want.PublicNet
	startsAtOnce := want.Power == Running && (public[0].Enabled || public[1].Enabled) && len(want.Networks) == 0 &&
		want.ISO == "" && want.Rescue == ""
	firewalls := make([]schema.ServerCreateFirewalls, len(want.Firewalls))
	for i, id := range want.Firewalls {
		firewalls[i].Firewall = id
	}
	live, err = c.Servers.create(ctx, creation[schema.Server]{
		name: want.Name, labels: want.Labels,
		body: fields{
			"server_type":        idOrName(want.Type),
			"image":              idOrName(want.Image),
			"start_after_create": startsAtOnce,
			"firewalls":          firewalls,
			"public_net": fields{"enable_ipv4": public[0].Enabled, "enable_ipv6": public[1].Enabled}.
				with("ipv4", public[0].IP).with("ipv6", public[1].IP),
		}.with("location", want.Location).
			with("ssh_keys", keys).with("user_data", want.UserData).with("placement_group", want.PlacementGroup),
		equal: func(live *schema.Server) bool {
			return Is(&live.ServerType, want.Type) && Is(live.Image, want.Image) &&
				(want.Location == "" || Is(&live.Location, want.Location)) &&
				lists.ContainsAll([]int64{live.PublicNet.IPv4.ID, live.PublicNet.IPv6.ID}, public.named())
		},
		finished: func(live *schema.Server) bool {
			applied := lists.Where(live.PublicNet.Firewalls, func(f schema.ServerFirewall) bool {
				return f.Status == "applied"
			})
			return startsAtOnce && live.Status == Running && !live.Locked && len(applied) >= len(firewalls)
		},
		settle: func(ctx context.Context, id int64) error {
			return c.settle(ctx, c.Servers.reference(id), c.Servers.path, c.Firewalls.path)
		},
		blockedBy: func(ctx context.Context, err error) string {
			if refused(err, "primary_ip_assigned") {
				return c.holderOf(ctx, public.named()...)
			}
			return ""
		},
	})
	if err != nil {
		return nil, err
	}
	was := want
	was.ID, was.Networks, was.Firewalls, was.ISO, was.Rescue = 0, nil, nil, "", ""
	err = c.Servers.hold(ctx, live.ID, func(ctx context.Context) error {
		c.notePower(live.ID, want.Power)
		if live, err = c.editServer(ctx, live, was, want); err != nil {
			return err
		}
		live, err = c.Servers.ensure(ctx, live, when(want.Power == Running && CanStart(live), powerOn))
		return err
	})
	return live, err
}

func (c *Client) notePower(id int64, declared string) {
	if declared == Off {
		c.keptOff.Take(text(id))
	}
}

// UpdateServer makes the changes between two declarations. An empty want.Power keeps
// the power as it is found, or as was.Power has it if the server has lost its last interface.
func (c *Client) UpdateServer(ctx context.Context, was, want Server) (live *schema.Server, err error) {
	err = c.Servers.hold(ctx, want.ID, func(ctx context.Context) error {
		if live, err = c.Servers.Live(ctx, want.ID); err != nil {
			return err
		}
		c.notePower(want.ID, want.Power)
		stranded := c.stranded.Release(text(want.ID))
		switch {
		case want.Power != "":
		case stranded:
			want.Power = Running
		case !CanStart(live):
			want.Power = was.Power
		default:
			want.Power = Power(live.Status)
		}
		live, err = c.thenPower(ctx, want.ID, want.Power, want.Grace,
			func(ctx context.Context) (*schema.Server, error) {
				return c.editServer(ctx, live, was, want)
			})
		return err
	})
	return live, err
}

// editServer stops the server at most once, and leaves its power to the caller.
func (c *Client) editServer(ctx context.Context, live *schema.Server, was, want Server) (*schema.Server, error) {
	flags := fields{"delete": want.Protected, "rebuild": want.Protected}
	protection := setting[schema.Server]("change_protection", flags, fields{"protection": flags})
	stop := c.stop(want.Grace)
	// The API applies a firewall only while the server has a public address.
	public := HasPublicIP(live)
	firewalls := procedure[schema.Server]{run: func(ctx context.Context, live *schema.Server) (*schema.Server, error) {
		return c.setServerFirewalls(ctx, live, lists.Without(was.Firewalls, want.Firewalls...),
			lists.Without(want.Firewalls, was.Firewalls...), was.ID == 0)
	}}
	steps := []step[schema.Server]{
		put[schema.Server](want.fields()),
		when(!want.Protected, protection),
		backups(want.Backups),
		procedure[schema.Server]{run: func(ctx context.Context, live *schema.Server) (*schema.Server, error) {
			before := make([]int64, len(was.Networks))
			for i, link := range was.Networks {
				before[i] = link.Network
			}
			return c.joinNetworks(ctx, live, before, want.Networks)
		}},
		when(public, firewalls),
	}
	for family, to := range want.PublicNet {
		if from := was.PublicNet[family]; to.Moves(from, PublicIPs(live)[family]) {
			steps = append(steps, stop,
				procedure[schema.Server]{run: func(ctx context.Context, live *schema.Server) (*schema.Server, error) {
					return c.movePublicIP(ctx, live, family, from, to)
				}})
		}
	}
	steps = append(steps, when(!public, firewalls))
	if group := want.PlacementGroup; group != was.PlacementGroup && group != Value(live.PlacementGroup).ID {
		steps = append(steps, when(group != 0, stop),
			setting[schema.Server]("remove_from_placement_group", nil, fields{"placement_group": nil}),
			when(group != 0, setting[schema.Server]("add_to_placement_group", fields{"placement_group": group}, fields{
				"placement_group": fields{"id": group},
			})))
	}
	if resized := func(live *schema.Server) bool { return Is(&live.ServerType, want.Type) }; want.Type != was.Type &&
		!resized(live) {
		steps = append(steps, stop, action[schema.Server]{
			name: "change_type",
			done: resized,
			body: fields{"server_type": idOrName(want.Type), "upgrade_disk": !want.KeepDisk},
		})
	}
	if want.Image != was.Image {
		steps = append(steps, action[schema.Server]{name: "rebuild",
			body: fields{"image": idOrName(want.Image)}.with("user_data", want.UserData),
			done: func(live *schema.Server) bool { return Is(live.Image, want.Image) }})
	}
	boot, err := c.bootSteps(ctx, was, want)
	if err != nil {
		return nil, err
	}
	return c.Servers.ensure(ctx, live, slices.Concat(steps, boot, []step[schema.Server]{protection})...)
}

// bootSteps change what a server boots from, and restart a running one into it.
func (c *Client) bootSteps(ctx context.Context, was, want Server) (steps []step[schema.Server], err error) {
	switch want.ISO {
	case was.ISO:
	case "":
		steps = append(steps, setting[schema.Server]("detach_iso", nil, fields{"iso": nil}))
	default:
		steps = append(steps, action[schema.Server]{name: "attach_iso", body: fields{"iso": idOrName(want.ISO)},
			done: func(live *schema.Server) bool { return Is(live.ISO, want.ISO) }})
	}
	if want.Rescue != was.Rescue {
		steps = append(steps, setting[schema.Server]("disable_rescue", nil, fields{"rescue_enabled": false}))
	}
	if want.Rescue != was.Rescue && want.Rescue != "" {
		keys, err := c.keyIDs(ctx, want.SSHKeys)
		if err != nil {
			return nil, err
		}
		steps = append(steps, setting[schema.Server]("enable_rescue",
			fields{"type": want.Rescue}.with("ssh_keys", keys), fields{"rescue_enabled": true}))
	}
	if len(steps) > 0 {
		steps = append(steps, c.stop(want.Grace))
	}
	return steps, nil
}

func backups(on bool) step[schema.Server] {
	s := action[schema.Server]{
		name: "disable_backup", done: func(live *schema.Server) bool { return (Value(live.BackupWindow) != "") == on },
	}
	if on {
		s.name = "enable_backup"
	}
	return s
}

// DeleteServer deletes a server, and returns once its primary IPs are free or gone.
// A grace of more than 0 asks the guest to shut down first.
func (c *Client) DeleteServer(ctx context.Context, id int64, public PublicNet, grace time.Duration) error {
	return c.Servers.hold(ctx, id, func(ctx context.Context) error {
		var held [2]int64
		if grace > 0 || slices.Contains(public[:], Family{Enabled: true}) {
			live, err := c.Servers.Live(ctx, id)
			if err == nil {
				held, err = PublicIPs(live), c.Servers.unprotected(live)
			}
			if err == nil && grace > 0 {
				_, err = c.shutDown(ctx, live, grace)
			}
			if err != nil {
				return err
			}
		}
		return c.outlive(ctx, id, public.named(), func(ctx context.Context) error {
			if err := c.Servers.remove(ctx, id); err != nil {
				return err
			}
			return c.released(ctx, id, lists.Without(held[:], public.named()...)...)
		})
	})
}
