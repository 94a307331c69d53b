package balancers

import (
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

var algorithmField = kit.Choice("How a target is picked.", "ROUND_ROBIN", "LEAST_CONNECTION", "RANDOM", "SOURCE_IP").
	Required()

func tuning(doc string) kit.Field { return kit.Number(doc, 0, 1<<31-1).CloudChosen() }
func toggle(doc string) kit.Field { return kit.Prop(tfkit.Bool(doc).OptionalComputed()) }

func targetFields() kit.Fields {
	return kit.Fields{
		"ip":             kit.Address("The target's address."),
		"port":           kit.Port("Its port."),
		"weight":         kit.Number("Its share of the traffic, from 0 to 256.", 0, 256).Required(),
		"proxy_protocol": kit.Choice("How it learns the client's address.", "none", "v1", "v2", "v2ssl").Or("none"),
	}
}

func listenerFields() kit.Fields {
	return kit.Fields{
		"name":          kit.NameField,
		"listener_ip":   kit.Address("The balancer's address to listen on."),
		"listener_port": kit.Port("The port to listen on."),
	}
}
