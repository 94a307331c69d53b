package ionos

var flowLogs = relation{segment: "flowlogs", kind: "flow_log"}

func flowLogKind() kind {
	return kind{
		name: "flow_log", apiType: "flow-log", methods: allMethods,
		fields: []field{ // [spec]
			text("name").with(required), text("bucket").with(required),
			choice("action", "ACCEPTED", "REJECTED", "ALL").with(required),
			choice("direction", "INGRESS", "EGRESS", "BIDIRECTIONAL").with(required),
		},
		check: func(c change) *refusal {
			for _, name := range []string{"bucket", "action", "direction"} {
				if !c.creating() && c.changes(name) && c.isFixedFlowLog(c.entity) {
					return invalid(name, "Attribute is not allowed in update requests")
				}
			}
			return nil
		},
		release: func(s scope, log *entity) *refusal {
			if s.isFixedFlowLog(log) {
				return refused("A flow log cannot be deleted")
			}
			return nil
		},
	}
}

// isFixedFlowLog knows those that take only a new name, and go only with their owner. [tests]
func (s scope) isFixedFlowLog(log *entity) bool {
	owner := s.find(log.Parent).Kind
	return s.Strict(fixedFlowLogs) && (owner == "nic" || owner == "network_load_balancer")
}
