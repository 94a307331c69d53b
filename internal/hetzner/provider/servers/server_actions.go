package servers

import (
	"context"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Actions declares the actions that switch a server's power.
func Actions() []tfkit.Action[*cloud.Client] {
	return lists.Each([][2]string{
		{"poweron", "Starts a server."}, {"poweroff", "Cuts a server's power."},
		{"reboot", "Asks a server to restart."}, {"reset", "Cuts a server's power and starts it again."},
	}, func(action [2]string) tfkit.Action[*cloud.Client] {
		return tfkit.Action[*cloud.Client]{
			Name:   "server_" + action[0],
			Doc:    action[1],
			Schema: tfkit.Schema{"server_id": tfkit.Int("The server's id.").Required()},
			Invoke: func(ctx context.Context, c *cloud.Client, config tfkit.Object) error {
				return c.SwitchServer(ctx, config.Int("server_id"), action[0])
			},
		}
	})
}
