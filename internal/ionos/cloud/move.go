package cloud

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// Move is a planned change that takes a NIC off a LAN or off some addresses.
type Move struct {
	NIC     string   `json:"nic"`
	FromLAN string   `json:"from_lan"`
	FromIPs []string `json:"from_ips"`
	Changes Props    `json:"changes"`
}

// Frees reports whether the move takes the NIC off its LAN or, if that is not asked, off its addresses.
func (m Move) Frees(lan bool) bool {
	_, movesLAN := m.Changes["lan"]
	_, movesIPs := m.Changes["ips"]
	return lan && movesLAN || !lan && movesIPs
}

// Note is the move as a plan keeps it for its apply.
func (m Move) Note() string { return encode(m) }

// MakeMoves carries out the noted moves that have not happened yet.
func (c *Client) MakeMoves(ctx context.Context, notes []string) error {
	for _, note := range notes {
		var m Move
		if err := json.Unmarshal([]byte(note), &m); err != nil {
			return fmt.Errorf("reading the plan's move of a NIC: %w", err)
		}
		err := c.runtime.Hold(ctx, func(ctx context.Context) error { return c.move(ctx, m) }, "the move of "+m.NIC)
		if converge.UnlessGone(err) != nil {
			return fmt.Errorf("moving %s first, as the plan has it: %w", m.NIC, err)
		}
	}
	return nil
}

func (c *Client) move(ctx context.Context, m Move) error {
	nic, err := c.Live(ctx, Ref{Path: m.NIC})
	if err != nil {
		return err
	}
	holdsOld := len(lists.Among(m.FromIPs, nic.Properties.Strings("ips"))) > 0
	if nic.Properties.String("lan") == m.FromLAN && (m.Frees(true) || holdsOld) {
		_, err = c.Update(ctx, Ref{Path: m.NIC}, m.Changes)
	}
	return err
}
