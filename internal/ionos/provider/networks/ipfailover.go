package networks

import (
	"context"
	"errors"
	"fmt"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// IPFailoverResource declares ionoscloud_ipfailover.
func IPFailoverResource() kit.Resource {
	return kit.Resource{
		Name:     "ipfailover",
		Doc:      "Lets several NICs of a LAN hold one reserved address.",
		Schema:   failoverSchema(),
		Read:     readFailover,
		Create:   createFailover,
		Update:   updateFailover,
		Delete:   deleteFailover,
		Import:   importFailover,
		ImportID: tfkit.IDForm("$datacenter_id/$lan_id/$ip"),
		List:     listFailovers,
		Orphans:  failoverOrphans,
	}
}

func failoverSchema() tfkit.Schema {
	return lanPath.Schema().With(tfkit.Schema{
		"id":       kit.IDAttr,
		"location": kit.LocationAttr,
		"ip":       tfkit.String("A reserved address.").Required().Replaces().Check(kit.IsIPv4("ip")),
		"nicuuid": tfkit.String("The NIC that holds the address first.").Required().Check(kit.IsID("nicuuid")).
			RefersTo("ionoscloud_nic"),
	})
}

const lanPath = kit.DatacenterPath + "/lans/$lan_id"

func failoverID(o tfkit.Object) string { return kit.DerivedID(o.String("ip")) }

var errNoFailover = fmt.Errorf("the failover group was %w", converge.ErrNotFound)

// failover is the group of one address in one LAN.
type failover struct {
	kit.Place
	ip string
}

func locateFailover(account *access.Account, o tfkit.Object) (failover, error) {
	c, err := account.Of(o)
	return failover{kit.Place{Client: c, Ref: lanPath.Ref(o)}, o.String("ip")}, err
}

func (f failover) link() string { return "the failover group of " + f.ip + " in " + f.Path }

// lead returns the step that makes a NIC lead the group. No NIC removes the group.
func (f failover) lead(nic string, taken func(nic string) error) func(context.Context) error {
	return func(ctx context.Context) error { return f.SetFailover(ctx, f.Ref, f.ip, nic, taken) }
}

func readFailover(ctx context.Context, account *access.Account, state *tfkit.State) (tfkit.Object, error) {
	return findFailover(ctx, account, state.Object)
}

func findFailover(ctx context.Context, account *access.Account, o tfkit.Object) (tfkit.Object, error) {
	c, err := account.Of(o)
	if err != nil {
		return nil, err
	}
	lan, err := c.Find(ctx, lanPath.Ref(o))
	if err != nil {
		return nil, err
	}
	if nic := cloud.FailoverNIC(lan, o.String("ip")); nic != "" {
		return tfkit.Object{"id": failoverID(o), "nicuuid": nic}, nil
	}
	return nil, errNoFailover
}

func createFailover(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	f, err := locateFailover(account, change.Object)
	if err != nil {
		return nil, err
	}
	wanted := change.String("nicuuid")
	taken := func(nic string) error {
		return &converge.Unmanaged{
			ImportID: lanPath.ImportID(change.Object, f.ip),
			Description: fmt.Sprintf("the LAN already has a failover group for %s, led by NIC %s; "+
				"this resource names NIC %s",
				f.ip, nic, wanted),
		}
	}
	if err = f.Link(ctx, f.link(), f.lead(wanted, taken), f.lead(wanted, nil)); !converge.MayExist(ctx, err) {
		return nil, err
	}
	return tfkit.Object{"id": failoverID(change.Object)}, err
}

func updateFailover(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	f, err := locateFailover(account, change.Object)
	if err != nil {
		return nil, err
	}
	return tfkit.Object{}, f.lead(change.String("nicuuid"), nil)(ctx)
}

func deleteFailover(ctx context.Context, account *access.Account, state *tfkit.State) error {
	f, err := locateFailover(account, state.Object)
	if err != nil {
		return err
	}
	return f.Unlink(ctx, f.link(), f.lead("", nil))
}

func importFailover(_ context.Context, _ *access.Account, id string) (tfkit.Object, error) {
	return lanPath.Parse(id, "ip")
}

func listFailovers(ctx context.Context, account *access.Account) (all []tfkit.Object, err error) {
	err = lans.Path.Walk(ctx, account, 0, func(parents tfkit.Object, lan cloud.Entity) {
		for _, group := range lan.Properties.Objects("ipFailover") {
			found := parents.With(tfkit.Object{
				"lan_id":  lan.ID,
				"ip":      group.String("ip"),
				"nicuuid": group.String("nicUuid"),
			})
			all = append(all, found.With(tfkit.Object{"id": failoverID(found)}))
		}
	})
	return all, err
}

func failoverOrphans(_ context.Context, _ *access.Account, planned tfkit.Object) ([]string, error) {
	if !planned.Known("datacenter_id", "lan_id", "ip") {
		return nil, nil
	}
	return []string{lanPath.ImportID(planned, planned.String("ip"))}, nil
}

// IPFailoverSource declares the data source ionoscloud_ipfailover.
func IPFailoverSource() kit.DataSource {
	return kit.DataSource{
		Name: "ipfailover",
		Doc:  "Finds the failover group of an address.",
		Schema: failoverSchema().With(kit.SourceTimeouts).With(tfkit.Schema{
			"nicuuid": tfkit.String("The leading NIC."),
		}),
		Read: lookUpFailover,
	}
}

func lookUpFailover(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	found, err := findFailover(ctx, account, config)
	switch {
	case errors.Is(err, errNoFailover):
		return nil, kit.Headed(fmt.Sprintf("IP Failover Group with IP: %s does not exist in the LAN with ID %s",
			config.String("ip"), config.String("lan_id")), "Check the address")
	case converge.Gone(err):
		return nil, &tfkit.Headed{
			Headline: "unable to find the LAN with ID " + config.String("lan_id"),
			Cause:    err,
		}
	}
	return found, err
}
