package ionos

import (
	"github.com/settle/settle/internal/lists"
)

func crossConnectKind() kind {
	return kind{
		name: "cross_connect", apiType: "pcc", methods: "PATCH DELETE",
		fields: []field{text("name"), text("description"), output("peers"), output("connectableDatacenters")}, // [spec]
		release: func(s scope, pcc *entity) *refusal {
			if peers := s.peersOf(pcc.ID); len(peers) > 0 { // [sdk]
				return refused("The cross connect still joins %d LANs", len(peers))
			}
			return nil
		},
		derive: func(s scope, pcc *entity, p props) {
			peers := s.peersOf(pcc.ID)
			p["peers"] = lists.Each(peers, func(lan *entity) any {
				dc := s.datacenterOf(lan)
				return object{
					"id": lan.ID, "name": lan.name(), "datacenterId": dc.ID,
					"datacenterName": dc.name(), "location": s.locationOf(lan),
				}
			})
			connectable := lists.Where(s.members("datacenter"), func(dc *entity) bool { // [assumed]
				return len(peers) > 0 && s.locationOf(dc) == s.locationOf(peers[0])
			})
			p["connectableDatacenters"] = lists.Each(connectable, func(dc *entity) any {
				return object{"id": dc.ID, "name": dc.name(), "location": s.locationOf(dc)}
			})
		},
	}
}

func (s scope) peersOf(pcc string) []*entity {
	return lists.Where(s.members("lan"), func(lan *entity) bool { return lan.Props.Str("pcc") == pcc })
}

func admitCrossConnect(c change) *refusal {
	pcc := c.sent.Str("pcc")
	if pcc == "" {
		return nil
	}
	if c.find("/pccs/"+pcc) == nil {
		return refused("The cross connect '%s' does not exist", pcc)
	}
	for _, peer := range c.peersOf(pcc) {
		if metroRegion(c.locationOf(peer)) != metroRegion(c.locationOf(c.entity)) { // [sdk]
			return refused("All LANs of a cross connect must be in one location")
		}
	}
	return nil
}
