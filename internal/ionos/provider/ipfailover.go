package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

const lanPath = datacenterPath + "/lans/$lan_id"

// failoverNamespace makes ids equal to those in existing state.
var failoverNamespace = uuid.MustParse("301385fc-0c13-5dc5-9618-a4b3080f76fe")

func failoverID(o object) string {
	return uuid.NewSHA1(failoverNamespace, []byte(o.String("ip"))).String()
}

func failoverSchema() tfkit.Schema {
	return lanPath.schema().With(tfkit.Schema{
		"id": idAttr, "location": locationAttr,
		"ip":      tfkit.String("A reserved address.").Required().Replaces().Check(isIPv4("ip")),
		"nicuuid": tfkit.String("The NIC that holds the address first.").Required().Check(isID("nicuuid")),
	})
}

func readFailover(ctx context.Context, account *Account, o object) (object, error) {
	c, err := account.of(o)
	if err != nil {
		return nil, err
	}
	lan, err := c.Find(ctx, lanPath.ref(o))
	if err != nil {
		return nil, err
	}
	if nic := cloud.FailoverNIC(lan, o.String("ip")); nic != "" {
		return object{"id": failoverID(o), "nicuuid": nic}, nil
	}
	return nil, errNoFailover
}

var errNoFailover = fmt.Errorf("the failover group was %w", converge.ErrNotFound)

// failover is the group of one address in one LAN.
type failover struct {
	at
	ip string
}

func locateFailover(account *Account, o object) (failover, error) {
	c, err := account.of(o)
	return failover{at{c, lanPath.ref(o)}, o.String("ip")}, err
}

func (f failover) link() string { return "the failover group of " + f.ip + " in " + f.Path }

// lead returns the step that makes a NIC lead the group. No NIC removes the group.
func (f failover) lead(nic string, taken func(nic string) error) func(context.Context) error {
	return func(ctx context.Context) error { return f.SetFailover(ctx, f.Ref, f.ip, nic, taken) }
}

func createFailover(ctx context.Context, account *Account, change *tfkit.Change) (object, error) {
	f, err := locateFailover(account, change.Object)
	if err != nil {
		return nil, err
	}
	wanted := change.String("nicuuid")
	taken := func(nic string) error {
		return &converge.Unmanaged{
			ImportID: lanPath.importID(change.Object, f.ip),
			Description: fmt.Sprintf("the LAN already has a failover group for %s, led by NIC %s; this resource names NIC %s",
				f.ip, nic, wanted),
		}
	}
	if err = f.Link(ctx, f.link(), f.lead(wanted, taken), f.lead(wanted, nil)); !converge.MayExist(ctx, err) {
		return nil, err
	}
	return object{"id": failoverID(change.Object)}, err
}

func ipFailoverResource() resource {
	return resource{
		Name: "ipfailover", Doc: "Lets several NICs of a LAN hold one reserved address.", Schema: failoverSchema(),
		Create: createFailover,
		Read: func(ctx context.Context, account *Account, state *tfkit.State) (object, error) {
			return readFailover(ctx, account, state.Object)
		},
		Update: func(ctx context.Context, account *Account, change *tfkit.Change) (object, error) {
			f, err := locateFailover(account, change.Object)
			if err != nil {
				return nil, err
			}
			return object{}, f.lead(change.String("nicuuid"), nil)(ctx)
		},
		Delete: func(ctx context.Context, account *Account, state *tfkit.State) error {
			f, err := locateFailover(account, state.Object)
			if err != nil {
				return err
			}
			return f.Unlink(ctx, f.link(), f.lead("", nil))
		},
		Import:   func(_ context.Context, _ *Account, id string) (object, error) { return lanPath.parse(id, "ip") },
		ImportID: tfkit.IDForm("$datacenter_id/$lan_id/$ip"),
		Orphans: func(_ context.Context, _ *Account, planned object) ([]string, error) {
			if !planned.Known("datacenter_id", "lan_id", "ip") {
				return nil, nil
			}
			return []string{lanPath.importID(planned, planned.String("ip"))}, nil
		},
	}
}

func ipFailoverSource() dataSource {
	return dataSource{
		Name: "ipfailover", Doc: "Finds the failover group of an address.",
		Schema: failoverSchema().With(sourceTimeouts).With(tfkit.Schema{"nicuuid": tfkit.String("The leading NIC.")}),
		Read: func(ctx context.Context, account *Account, config object) (object, error) {
			found, err := readFailover(ctx, account, config)
			switch {
			case errors.Is(err, errNoFailover):
				return nil, headed(fmt.Sprintf("IP Failover Group with IP: %s does not exist in the LAN with ID %s", config.String("ip"), config.String("lan_id")), "Check the address")
			case converge.Gone(err):
				return nil, &tfkit.Headed{Headline: "unable to find the LAN with ID " + config.String("lan_id"), Cause: err}
			}
			return found, err
		},
	}
}
