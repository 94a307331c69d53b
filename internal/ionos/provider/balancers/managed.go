// Package balancers declares the classic, network and application load balancers, their rules and target groups.
package balancers

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/tfkit"
)

// managedFields are those of the network and the application load balancer. One has lists of addresses, the other sets.
func managedFields(addresses func(doc string, element tfkit.Attr) tfkit.Attr) kit.Fields {
	return kit.Fields{
		"name":         kit.NameField,
		"listener_lan": kit.LANNumber("The LAN that it listens in."),
		"target_lan":   kit.LANNumber("The private LAN of its targets."),
		"ips": kit.Prop(addresses("Its addresses in the listener LAN. Public ones must be reserved.",
			kit.AnyAddress).Optional().Unordered()),
		"lb_private_ips": kit.Prop(addresses("Its addresses in the target LAN.", kit.AnyAddress).OptionalComputed().
			Unordered()).OrEmpty(),
		"central_logging": kit.Flag("Whether it logs to the logging service."),
		"logging_format":  kit.Text("The format of those logs.").CloudChosen().OrNull().Usually(usualLogFormat),
		"flowlog":         networks.FlowLogField,
	}
}

const usualLogFormat = `%{+Q}o %{-Q}ci - - [%trg] %r %ST %B "" "" %cp %ms %ft %b %s ` +
	`%TR %Tw %Tc %Tr %Ta %tsc %ac %fc %bc %sc %rc %sq %bq %CC %CS %hrl %hsl`

func planBalancer(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	if change.Changed("target_lan") {
		change.Recompute("lb_private_ips")
	}
	return nil
}

func managedSearch(noun string) kit.Search {
	s := kit.ByName(noun)
	s.Schema = tfkit.Schema{"flowlog": kit.BlockSet("Its flow log.", networks.FlowLogFields).Attr.Computed()}
	return s
}

func exportManaged(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	ips, err := kit.UnlessPicked(ctx, account, draft.Object, draft.String("target_lan"),
		draft.Strings("lb_private_ips"))
	draft.Write("lb_private_ips", ips)
	if ips == nil { // The official provider may plan to remove those that the cloud picked.
		draft.Ignored = append(draft.Ignored, "lb_private_ips")
	}
	return err
}
