package provider_test

import (
	"strings"
	"testing"

	"github.com/settle/settle/internal/testbed"
)

const (
	onWeb     = inDC + "server_id = @server.web.id;"
	webPath   = dcPath + "/servers/$(server.web.id)"
	emptyDisk = `disk_type = "HDD"; size = 5; licence_type = "LINUX";`
)

func TestInlineBlocksLeaveOtherResourcesChildrenAlone(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := func(blocks, rule string) string {
			return network + declare("server.web", small+fromImage+blocks) + declare("volume.data",
				onWeb+emptyDisk) + declare("nic.extra", onWeb+"lan = @lan.lan.id") + rule
		}
		rule := declare("firewall.extra", onWeb+`nic_id = @server.web.primary_nic; protocol = "TCP"`)
		both := config(disk+`nic { lan = @lan.lan.id; firewall { protocol = "UDP" } }`, rule)
		b.Converge(both)
		b.Expect("[length(ionoscloud_server.web.inline_volume_ids), length(ionoscloud_server.web.firewallrule_ids)]",
			"[1,1]")

		imported := b.OtherUser()
		imported.Forget("ionoscloud_server.web")
		imported.Import("ionoscloud_server.web",
			b.Value(`"${ionoscloud_datacenter.dc.id}/${ionoscloud_server.web.id}"`)).Succeeds()
		imported.Converge(strings.Replace(both, "cores = 1", "cores = 2", 1)).Sends(1, testbed.Writes)

		b.Converge(config(disk+"nic { lan = @lan.lan.id }", rule))
		b.Expect("ionoscloud_firewall.extra.id", wantObjects(b, "firewall_rule", 1)[0].ID)
		b.Converge(config("", "")).Warns("deletes the volume")
		b.Expect("ionoscloud_nic.extra.id", wantObjects(b, "nic", 1)[0].ID)
		b.Expect("ionoscloud_volume.data.id", wantObjects(b, "volume", 1)[0].ID)
		b.Destroy()
	})
}

func TestReplacingAServerSparesABootVolumeOfAnotherResource_1021(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := func(zone string) string {
			return datacenter + declare("server.web",
				small+"allow_replace = true; availability_zone = "+zone) + declare("volume.boot", onWeb+emptyDisk) +
				declare("server_boot_device_selection.boot", onWeb+"boot_device_id = @volume.boot.id")
		}
		b.Converge(config(`"ZONE_1"`))
		volume := b.Value("ionoscloud_volume.boot.id")
		imported := b.Fork(b.Sim.Options())
		imported.Forget("ionoscloud_server.web")
		imported.Import("ionoscloud_server.web",
			b.Value(`"${ionoscloud_datacenter.dc.id}/${ionoscloud_server.web.id}"`)).Succeeds()
		for _, b := range []*testbed.Bed{b, imported} {
			b.Converge(config(`"ZONE_2"`)).Does("ionoscloud_server.web", "replace")
			b.Expect("ionoscloud_volume.boot.id", volume)
			b.Destroy()
		}
	})
}

func TestABootSelectionIsUndoneWhileAnotherVolumeGoes_843(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		server := datacenter + declare("server.web", small+fromImage+disk)
		b.Converge(server + declare("volume.data", onWeb+emptyDisk))
		b.Converge(server + declare("volume.data", onWeb+emptyDisk) + declare("server_boot_device_selection.network",
			onWeb))
		byHand(b, "PATCH", webPath, `{"bootVolume":null}`)
		b.Converge(server)
		if boot := b.Objects("server")[0].Settings["bootVolume"]; !strings.Contains(boot, "volume:boot") {
			b.T.Errorf("the server boots from %q", boot)
		}
	})
}

func TestAnInlineVolumeGoesWithItsServerThoughItDoesNotBoot_379(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(datacenter + declare("server.web",
			small+`boot_cdrom = "2e581ea0-cd77-11e9-b88c-525400f64d8d"; volume {`+emptyDisk+"}"))
		b.Expect("ionoscloud_server.web.boot_volume", "")
		b.Converge(datacenter)
		wantObjects(b, "volume", 0)
	})
}

func TestAnInlineChildDeletedByHandIsDrift_467_867(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := network + declare("server.web",
			small+fromImage+disk+`nic { lan = @lan.lan.id; firewall { protocol = "TCP" } }`) +
			declare("cube_server.c", cube+`volume { disk_type = "DAS" }`)
		b.Converge(config)
		start := b.Fork(b.Sim.Options())
		const nicPath = webPath + "/nics/$(server.web.primary_nic)"
		for path, address := range map[string]string{
			nicPath + "/firewallrules/$(server.web.firewallrule_id)": "ionoscloud_server.web",
			nicPath: "ionoscloud_server.web",
			dcPath + "/volumes/$(server.web.boot_volume)":                             "ionoscloud_server.web",
			dcPath + "/servers/$(cube_server.c.id)/nics/$(cube_server.c.primary_nic)": "ionoscloud_cube_server.c",
		} {
			byHand(b, "DELETE", path, "")
			if b.Converge(config).Does(address, "update"); len(b.Differences(start)) > 0 {
				b.T.Errorf("after deleting %s: %q", path, b.Differences(start))
			}
		}
		b.Destroy()
	})
}

func TestANICThatTheAPIAddsIsNotTheServers_872(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(datacenter + declare("backup_unit.b",
			`name = "b"; email = "b@example.com"; password = "Sample12345"`) +
			declare("server.web",
				small+fromImage+`volume { disk_type = "HDD"; size = 5; backup_unit_id = @backup_unit.b.id }`))
		if b.Sim.Options().Strict {
			wantObjects(b, "nic", 1)
		}
		b.Expect("ionoscloud_server.web.nic", "[]")
		b.Destroy()
	})
}

func TestADatacenterIsNotDeletedWithAnUnmanagedServerInIt(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(datacenter)
		byHand(b, "POST", dcPath+"/servers", `{"properties":{"name":"theirs","cores":1,"ram":1024}}`)
		b.Apply("").Fails(`blocked.*server "theirs"`).Sends(0, testbed.Writes)
	})
}
