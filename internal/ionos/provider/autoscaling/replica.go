package autoscaling

import (
	"fmt"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/ionos/provider/volumes"
	"github.com/settle/settle/internal/tfkit"
)

var replicaFields = kit.Fields{
	"availability_zone": kit.Choice("Their zone.", "AUTO", "ZONE_1", "ZONE_2").Required(),
	"cores":             product.Count("The cores of each."),
	"ram":               product.Count("The memory of each, in MB."),
	"cpu_family":        product.Word("Their CPU family, such as `INTEL_ICELAKE`.").CloudChosen(),
	"nic":               kit.Blocks("The NICs of each.", nicFields).As("nics"),
	"volume":            kit.BlockSet("The volumes of each.", volumeFields).Keyed("name").As("volumes"),
}

var nicFields = kit.Fields{
	"name":            product.Needed("The name."),
	"lan":             kit.LANNumber("The LAN that it joins."),
	"dhcp":            kit.Flag("Whether it gets its address by DHCP.").Or(true),
	"firewall_active": kit.Flag("Whether its firewall is on."),
	"firewall_type":   kit.Choice("What the firewall filters.", "INGRESS", "EGRESS", "BIDIRECTIONAL").Or("INGRESS"),
	"firewall_rule":   kit.Blocks("What the firewall lets through.", ruleFields).As("firewallRules"),
	"flow_log": kit.Blocks("Its flow logs.", kit.Fields{
		"id":        kit.Output(tfkit.String("Always empty.")),
		"name":      product.Needed("The name."),
		"action":    product.Word("`ACCEPTED`, `REJECTED` or `ALL`.").Required(),
		"direction": product.Word("`INGRESS`, `EGRESS` or `BIDIRECTIONAL`.").Required(),
		"bucket":    product.Needed("The bucket that takes it.").RefersTo(kit.BucketTypes...),
	}).As("flowLogs"),
	"target_group": kit.Block("The load balancer's target group that it joins.", kit.Fields{
		"target_group_id": product.Needed("The group.").RefersTo("ionoscloud_target_group"),
		"port":            kit.Port("The port of the service."),
		"weight":          product.Count("Its share of the traffic."),
	}),
}

var ruleFields = kit.Fields{
	"name":             kit.Text("The name.").OrNull(),
	"protocol":         kit.Choice("The protocol.", "TCP", "UDP", "ICMP", "ANY").Required(),
	"type":             kit.Choice("The direction.", "INGRESS", "EGRESS").CloudChosen(),
	"source_mac":       product.Word("The sender's MAC address."),
	"source_ip":        product.Range("The sender's address."),
	"target_ip":        product.Range("The receiver's address."),
	"port_range_start": kit.Number("The first port.", 1, 65535).OrNull(),
	"port_range_end":   kit.Number("The last port.", 1, 65535).OrNull(),
	"icmp_type":        kit.Number("The ICMP type.", 0, 254).OrNull().With(tfkit.Attr.ZeroWritten),
	"icmp_code":        kit.Number("The ICMP code.", 0, 254).OrNull().With(tfkit.Attr.ZeroWritten),
}

var volumeFields = kit.Fields{
	"name":        product.Needed("The name."),
	"size":        product.Count("The size in GB."),
	"type":        kit.Choice("The kind of disk.", "HDD", "SSD", "SSD_PREMIUM", "SSD_STANDARD").Required(),
	"boot_order":  product.Word("`AUTO`, `PRIMARY` or `NONE`.").Required(),
	"bus":         kit.Choice("How it is attached.", "VIRTIO", "IDE").Or("VIRTIO"),
	"image":       product.Word("The id of its image or snapshot.").RefersTo("ionoscloud_snapshot"),
	"image_alias": product.Word("Or an alias, such as `ubuntu:latest`."),
	"backup_unit_id": product.Word("Its backup unit.").CloudChosen().RefersTo("ionoscloud_backup_unit").
		As("backupunitId"),
	"image_password": kit.Text("The administrator's password.").OrNull().Sensitive().Resent(),
	"user_data":      kit.Text("Its cloud-init data, in base64.").OrNull().Resent(),
	"ssh_keys": product.List("Public SSH keys: each the key itself, or a file that holds it.", kit.AnyText).
		OrNull().Resent(),
}

func members(p cloud.Props, name string) []cloud.Props { all, _ := p[name].([]cloud.Props); return all }

func amendReplica(change *tfkit.Change, p cloud.Props) error {
	replica := p.Nested("replicaConfiguration")
	sendICMPZeros(change.Config.Object("replica_configuration").Objects("nic"), members(replica, "nics"))
	for _, volume := range members(replica, "volumes") {
		keys := tfkit.Strings(volume["sshKeys"])
		for i, entry := range keys {
			var err error
			if keys[i], err = volumes.PublicKey(entry); err != nil {
				return fmt.Errorf("entry %d of ssh_keys %w", i+1, err)
			}
			volume["sshKeys"] = keys
		}
	}
	return nil
}

// sendICMPZeros goes by the configuration, since the official provider's state has 0 for what is not set.
func sendICMPZeros(configured []tfkit.Object, nics []cloud.Props) {
	for i := range min(len(configured), len(nics)) {
		rules, sent := configured[i].Objects("firewall_rule"), members(nics[i], "firewallRules")
		for j := range min(len(rules), len(sent)) {
			for _, name := range []string{"icmp_type", "icmp_code"} {
				if rules[j].Get(name) == int64(0) {
					sent[j][ruleFields.Property(name)] = 0
				}
			}
		}
	}
}
