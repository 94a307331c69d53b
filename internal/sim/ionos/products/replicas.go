package products

import (
	"slices"

	"github.com/settle/settle/internal/lists"
)

// The types of volume, by their names in the Cloud API. [sdk]
var volumeTypes = map[string]string{
	"HDD": "HDD", "SSD": "SSD", "SSD_PREMIUM": "SSD Premium", "SSD_STANDARD": "SSD Standard",
}

func replicaConfiguration() field { // [sdk]
	rule := record("firewallRules",
		text("name"), title("protocol"), text("sourceMac"), text("sourceIp"), text("targetIp"),
		text("type").or("INGRESS"),
		number("icmpCode", 0, 254), number("icmpType", 0, 254), port("portRangeStart"), port("portRangeEnd"),
	)
	nic := record("nics",
		title("name"), atLeast("lan", 1).must(), flag("dhcp").or(true), flag("firewallActive"), text("firewallType"),
		listOf(rule, 0, many),
		listOf(record("flowLogs", title("name"), title("action"), title("direction"), title("bucket")), 0, many),
		record("targetGroup", title("targetGroupId"), port("port").must(), number("weight", 1, 256).must()),
	)
	volume := record("volumes",
		title("name"), atLeast("size", 1).must(), choice("type", "HDD", "SSD", "SSD_PREMIUM", "SSD_STANDARD").must(),
		text("image"), text("imageAlias"), choice("bus", "VIRTIO", "IDE").or("VIRTIO"), text("backupunitId"),
		choice("bootOrder", "AUTO", "NONE", "PRIMARY").must(),
		// These are never returned. [assumed]
		text("imagePassword").with(secret), listOf(text("sshKeys").with(secret), 0, many).with(hidden),
		text("userData").with(secret),
	)
	return record("replicaConfiguration",
		atLeast("cores", 1).must(), multiple("ram", 256, 256).must(), text("availabilityZone").or("AUTO"),
		text("cpuFamily").with(blankable), listOf(nic, 0, many), listOf(volume, 0, many),
	).must()
}

// replicasOf leaves out the servers that were deleted through the Cloud API.
func (s Scope) replicasOf(group *item) []*item {
	return lists.Where(s.below(group, replicaKind), func(replica *item) bool {
		return s.Cloud.HasServer(group.Props.Str("datacenter.id"), replica.Props.Str("datacenterServer.id"))
	})
}

// fitReplicas adds or removes ordinary servers of the Cloud API. [sdk]
func (s Scope) fitReplicas(group *item) error {
	p, replicas := group.Props, s.replicasOf(group)
	datacenter := p.Str("datacenter.id")
	if p.Str("policy.scaleInAction.terminationPolicy") != "NEWEST_SERVER_FIRST" {
		slices.Reverse(replicas)
	}
	for _, replica := range replicas[min(len(replicas), int(p.Num("maxReplicaCount"))):] {
		s.dropReplica(group, replica)
	}
	for range int(p.Num("minReplicaCount")) - len(replicas) {
		name := group.name() + "-replica"
		id, err := s.Cloud.AddServer(datacenter, serverBody(name, p.Child("replicaConfiguration")))
		if err != nil {
			return err
		}
		s.spawn(replicaKind, group, props{"name": name, "datacenterServer": object{"id": id, "type": "server"}})
	}
	return nil
}

func (s Scope) dropReplica(group, replica *item) {
	s.Cloud.RemoveServer(group.Props.Str("datacenter.id"), replica.Props.Str("datacenterServer.id"),
		group.Props.Is("policy.scaleInAction.deleteVolumes"))
	s.remove(replica)
}

// dropReplicas deletes a group's servers with it: the official provider waits for a LAN to empty after that. [tests]
// Under the switch they stay, since the description of the call says that this is not implemented. [sdk]
func dropReplicas(s Scope, group *item) {
	if !s.Strict(replicasStay) {
		for _, replica := range s.replicasOf(group) {
			s.dropReplica(group, replica)
		}
	}
}

// serverBody words a replica as the Cloud API's composite create.
func serverBody(name string, replica props) props {
	items := func(from []props, convert func(props) object) object {
		return object{"items": lists.Each(from, func(p props) any { return convert(p) })}
	}
	properties := func(p props, names ...string) object {
		return object{"properties": object(adding(props{}, p, lists.Where(names, p.Has)...))}
	}
	server := properties(replica.With(props{"name": name}), "name", "cores", "ram", "cpuFamily", "availabilityZone")
	server["entities"] = object{
		"volumes": items(replica.Children("volumes"), func(volume props) object {
			return properties(
				volume.With(props{"type": volumeTypes[volume.Str("type")]}),
				"name", "size", "type", "image", "imageAlias", "bus", "imagePassword", "sshKeys",
			)
		}),
		"nics": items(replica.Children("nics"), func(nic props) object {
			body := properties(nic, "name", "lan", "dhcp", "firewallActive", "firewallType")
			body["entities"] = object{"firewallrules": items(nic.Children("firewallRules"), func(rule props) object {
				return object{"properties": object(rule)}
			})}
			return body
		}),
	}
	return server
}
