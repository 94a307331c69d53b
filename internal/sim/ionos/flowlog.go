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
	}
}
