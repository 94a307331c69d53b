// Package servers declares the four kinds of server, and what a server boots from.
// A server's volume, nic and firewall blocks reuse the fields of the packages for those subjects.
package servers

import (
	"github.com/settle/settle/internal/ionos/provider/firewalls"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/ionos/provider/volumes"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Resources declares the four server resources, which differ only in their flavour.
func Resources() []kit.Resource { return lists.Each(serverFlavours(), flavour.resource) }

func (f flavour) resource() kit.Resource {
	return kit.Resource{
		Name:       f.name,
		Doc:        f.doc,
		Schema:     f.schema(),
		Read:       f.read,
		Create:     f.create,
		Update:     f.update,
		Delete:     f.delete,
		Plan:       f.kind().PlanWith(f.plan),
		PlanRemove: f.kind().PlanRemove,
		Import:     f.importServer,
		ImportID:   f.importID(),
		List:       f.listAll,
		Orphans:    f.kind().Orphans,
		Export:     f.export,
		Server:     true,
	}
}

// flavour is one of the four server resources, which share all their code.
type flavour struct {
	name, doc string
	// serverType is the API's type, or "" where the configuration chooses it.
	serverType            string
	server, volume, nic   kit.Fields
	leastVolume, leastNIC int
	mostRules             int
}

func serverFlavours() []flavour {
	return []flavour{plainFlavour(), vcpuFlavour(), cubeFlavour(), gpuFlavour()}
}

func plainFlavour() flavour {
	return flavour{
		name:   "server",
		doc:    "A virtual server, with dedicated cores unless its type says otherwise.",
		server: serverFields(),
		volume: volumes.Fields().With(legacyCredentials()),
		nic:    networks.NICFields(),
	}
}

func vcpuFlavour() flavour {
	server := serverFields()
	return flavour{
		name:       "vcpu_server",
		doc:        "A virtual server with shared cores.",
		serverType: "VCPU",
		server: server.Without("allow_replace", "template_uuid", "ssh_key_path").With(kit.Fields{
			"cores":      server["cores"].Required(),
			"ram":        server["ram"].Required(),
			"ssh_keys":   server["ssh_keys"].With(tfkit.Attr.Replaces),
			"cpu_family": kit.Output(server["cpu_family"].Attr.Computed()),
			"type":       kit.Output(server["type"].Attr.Computed()),
		}),
		volume:      volumes.Fields(),
		nic:         networks.NICFields(),
		leastVolume: 1,
	}
}

func cubeFlavour() flavour {
	return flavour{
		name:        "cube_server",
		doc:         "A server of a fixed size with a local disk.",
		serverType:  "CUBE",
		server:      templatedFields(),
		volume:      volumes.Fields().Without("size").With(legacyCredentials().Without("ssh_keys")),
		nic:         networks.NICFields(),
		leastVolume: 1,
		leastNIC:    1,
		mostRules:   1,
	}
}

func gpuFlavour() flavour {
	volume := volumes.Fields()
	return flavour{
		name:        "gpu_server",
		doc:         "A server of a fixed size with graphics processors.",
		serverType:  "GPU",
		server:      templatedFields().Without("boot_cdrom"),
		volume:      volume.Without("size").With(kit.Fields{"disk_type": volume["disk_type"].CloudChosen()}),
		nic:         networks.NICFields(),
		leastVolume: 1,
		mostRules:   1,
	}
}

func (f flavour) kind() kit.Kind {
	k := kit.Kind{
		Name:      f.name,
		Path:      kit.ServersPath,
		Fields:    f.server,
		Depth:     kit.ServerDepth,
		Parts:     []kit.Part{firewalls.GroupsPart},
		EarlyMove: earlyMoveOfServer,
	}
	if f.has("label") {
		k.Parts = append(k.Parts, labelsPart)
	}
	return k
}

func (f flavour) has(name string) bool { _, found := f.server[name]; return found }
