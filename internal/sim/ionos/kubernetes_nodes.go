package ionos

import (
	"fmt"
	"slices"

	"github.com/settle/settle/internal/lists"
)

// A node is also a server of its pool's data center, with the node's id, a name that holds the pool's,
// and a NIC in each of the pool's LANs. Modules read it to learn a LAN's range. [report]

func fitNodes(c change) {
	nodes, wanted := c.below(c.entity, "nodes"), int(c.next.Num("nodeCount"))
	for _, surplus := range nodes[min(wanted, len(nodes)):] {
		c.remove(surplus)
	}
	for i := len(nodes); i < wanted; i++ {
		node := c.spawn(c.entity, "nodes", c.newID(), props{
			"name": fmt.Sprintf("%s-%d", c.name(), i+1), "publicIP": c.newPublicIP(),
		})
		node.State = "READY" // [spec]
		c.addNodeServer(c.entity, node)
	}
	for _, node := range c.below(c.entity, "nodes") {
		node.Props["k8sVersion"] = c.next["k8sVersion"]
		if server := c.serverOfNode(node); server != nil {
			fitNodeNICs(c, server)
		}
	}
}

func (s scope) datacenterOfPool(pool *entity) *entity {
	return s.Entities.Get("/datacenters/" + pool.Props.Str("datacenterId"))
}

// serverOfNode is nil if the server was deleted, or a twin could not read it.
func (s scope) serverOfNode(node *entity) *entity {
	dc := s.datacenterOfPool(s.Entities.Get(node.Parent))
	if dc == nil {
		return nil
	}
	return s.Entities.Get(dc.Path + "/servers/" + node.ID)
}

// addNodeServer gives it no disk, no public NIC and no security group. [assumed]
func (s scope) addNodeServer(pool, node *entity) {
	dc := s.datacenterOfPool(pool)
	if dc == nil {
		return
	}
	server := s.spawn(dc, "servers", node.ID, props{
		"name": node.name(), "cores": pool.Props["coresCount"], "ram": pool.Props["ramSize"],
	})
	for _, group := range s.below(server, securityGroups.segment) {
		s.leave(server.Path+"/"+securityGroups.segment, group)
	}
}

// fitNodeNICs follows a change to the pool's LANs. It keeps the NICs that a twin's node has besides.
func fitNodeNICs(c change, server *entity) {
	before, after := lanNumbers(c.kind().fields, c.old), lanNumbers(c.kind().fields, c.next)
	var present []any
	for _, nic := range c.below(server, "nics") {
		if lan := nic.Props["lan"]; slices.Contains(before, lan) && !slices.Contains(after, lan) {
			c.remove(nic)
		} else {
			present = append(present, lan)
		}
	}
	for _, lan := range lists.Without(after, present...) {
		c.spawn(server, "nics", c.newID(), props{"name": server.name(), "lan": lan})
	}
}

// removeNodeServer takes the boot volume along, which only a twin's node has. [assumed]
func removeNodeServer(s scope, node *entity) {
	server := s.serverOfNode(node)
	if server == nil {
		return
	}
	boot := s.bootDevice(server, server.Props, "bootVolume")
	if s.remove(server); boot != nil {
		s.remove(boot)
	}
}
