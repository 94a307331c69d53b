package simtest_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"
	ionoscloud "github.com/ionos-cloud/sdk-go/v6"

	"github.com/settle/settle/simtest"
)

var web = hcloud.ServerCreateOpts{
	Name:       "web",
	ServerType: &hcloud.ServerType{Name: "cx23"},
	Image:      &hcloud.Image{Name: "ubuntu-24.04"},
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// In a test, simtest.New(t) does the starting and the closing.
func Example() {
	sim, err := simtest.Start()
	check(err)
	defer sim.Close()

	client := hcloud.NewClient(hcloud.WithEndpoint(sim.HcloudEndpoint), hcloud.WithToken(sim.Token))
	_, _, err = client.Server.Create(context.Background(), web)
	check(err)
	server, _, err := client.Server.GetByName(context.Background(), "web")
	check(err)
	fmt.Println(server.Status)
	// Output: running
}

func Example_ionos() {
	sim, err := simtest.Start()
	check(err)
	defer sim.Close()

	client := ionoscloud.NewAPIClient(ionoscloud.NewConfiguration("", "", sim.Token, sim.IonosEndpoint))
	body := ionoscloud.DatacenterPost{
		Properties: &ionoscloud.DatacenterPropertiesPost{Name: new("lab"), Location: new("de/fra")},
	}
	_, _, err = client.DataCentersApi.DatacentersPost(context.Background()).Datacenter(body).Execute()
	check(err)
	for _, object := range sim.Objects() {
		fmt.Println(object.Kind, object.Name, object.Status)
	}
	// Output: datacenter lab available
}

func ExampleSim_Advance() {
	sim, err := simtest.Start(simtest.Speed(1))
	check(err)
	defer sim.Close()

	client := hcloud.NewClient(hcloud.WithEndpoint(sim.HcloudEndpoint), hcloud.WithToken(sim.Token))
	created, _, err := client.Server.Create(context.Background(), web)
	check(err)
	fmt.Println(created.Action.Status)

	sim.Advance(5 * time.Minute)
	action, _, err := client.Action.GetByID(context.Background(), created.Action.ID)
	check(err)
	fmt.Println(action.Status)
	// Output:
	// running
	// success
}

// A client that gets no answer has still made its server.
func ExampleSim_SetFaults() {
	sim, err := simtest.Start()
	check(err)
	defer sim.Close()
	check(sim.SetFaults(simtest.Faults{Lose: 1}))

	client := hcloud.NewClient(hcloud.WithEndpoint(sim.HcloudEndpoint), hcloud.WithToken(sim.Token),
		hcloud.WithRetryOpts(hcloud.RetryOpts{MaxRetries: 0}))
	_, _, err = client.Server.Create(context.Background(), web)
	fmt.Println("failed:", err != nil)
	servers, err := client.Server.All(context.Background())
	check(err)
	fmt.Println("servers:", len(servers))
	// Output:
	// failed: true
	// servers: 1
}
