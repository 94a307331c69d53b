package provider_test

import (
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/testbed"
)

var (
	team   = declare("group.team", `name = "team"`)
	person = `first_name = "A"; last_name = "B"; email = "a@example.com"; password = "Sample12345";`
)

func TestARenamedLinkStays(t *testing.T) {
	base := network + team + block("b") + declare("server.web", small+fromImage+disk) +
		declare("nic.n", onWeb+"lan = @lan.lan.id; ips = [@ipblock.b.ips[0]]") +
		declare("nsg.g", inDC+`name = "g"; description = "g"`) +
		declare("volume.v", onWeb+`size = 5; disk_type = "HDD"; licence_type = "OTHER"`)
	links := declare("ipfailover.old", inDC+"lan_id = @lan.lan.id; nicuuid = @nic.n.id; ip = @ipblock.b.ips[0]") +
		declare("share.old", "group_id = @group.team.id; resource_id = @datacenter.dc.id") +
		declare("datacenter_nsg_selection.old", inDC+"nsg_id = @nsg.g.id") +
		declare("server_boot_device_selection.old", onWeb+"boot_device_id = @volume.v.id")
	standby := declare("nic.standby", onWeb+"lan = @lan.lan.id; ips = [@ipblock.b.ips[0]]")
	onBothAPIs(t, func(before *testbed.Bed) {
		before.Converge(base + links)
		before.Converge(base + links + standby)
		for _, lag := range []time.Duration{time.Nanosecond, time.Second} {
			b := before.Fork(before.Sim.Options())
			b.Alongside = lag
			b.Converge(base+standby+strings.ReplaceAll(links, `"old"`, `"new"`)).
				Sends(0, "^(PATCH|POST) .*/datacenters/.*/(servers|lans)/")
			if differences := b.Differences(before); len(differences) > 0 {
				t.Errorf("with the deletions %s later, the cloud differs: %q", lag, differences)
			}
		}
	})
}

func TestAMembershipMovesFromTheUserToTheGroup(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(team + declare("user.u", person+"group_ids = [@group.team.id]"))
		// With a literal id, nothing orders the two updates.
		byGroup := declare("group.team", `name = "team"; user_ids = ["`+b.Value("ionoscloud_user.u.id")+`"]`)
		b.Converge(byGroup+declare("user.u", person+"group_ids = []")).Does("ionoscloud_user.u", "update").
			Sends(0, "^DELETE")
	})
}

func TestAnIDDoesWhereANameIsUsual(t *testing.T) {
	const lookups = `
		data "ionoscloud_location" "l" { name = "berlin" }
		data "ionoscloud_image" "i" {
		  image_alias = "ubuntu:latest"
		  location    = data.ionoscloud_location.l.id
		}
	`
	const rest = `image_password = "Sample12345";` + disk
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(lookups + declare("datacenter.dc", `name = "dc"; location = data.@location.l.id`) +
			declare("ipblock.b", `location = "DE/TXL"; size = 1`) +
			declare("server.id", small+rest+"image_name = data.@image.i.id") +
			declare("server.name", small+rest+"boot_image = data.@image.i.name"))
		b.Expect("ionoscloud_ipblock.b.location", "DE/TXL")
		b.Expect("ionoscloud_server.id.image_name", b.Value("ionoscloud_server.id.boot_image"))
		b.Expect("ionoscloud_server.name.boot_image", b.Value("data.ionoscloud_image.i.name"))
	})
}
