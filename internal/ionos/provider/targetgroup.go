package provider

func targetGroupKind() kind {
	s := byName("target group")
	s.partial = true
	return kind{
		name: "target_group", doc: "The targets that application load balancers forward to.", path: "/targetgroups", global: true, search: s,
		assets: itself("target_group"),
		fields: fields{
			"name":             nameField,
			"algorithm":        algorithmField,
			"protocol":         choice("The protocol.", "HTTP").required(),
			"protocol_version": choice("Its version.", "HTTP1", "HTTP2").required(),
			"targets": blocks("Where traffic goes.", targetFields().with(fields{
				"health_check_enabled": toggle("Whether it is checked."),
				"maintenance_enabled":  flag("Whether it gets no traffic."),
			})).keyed("ip", "port"),
			"health_check": block("How connections are checked.", fields{
				"check_timeout":  tuning("Milliseconds to wait for a target."),
				"check_interval": tuning("Milliseconds between checks."),
				"retries":        tuning("How often to try a connection again."),
			}).cloudChosen(),
			"http_health_check": block("How answers are checked.", fields{
				"path":       text("The path to ask for.").cloudChosen().orNull(),
				"method":     choice("The method.", "HEAD", "PUT", "POST", "GET", "TRACE", "PATCH", "OPTIONS").cloudChosen(),
				"match_type": choice("What to look at.", "STATUS_CODE", "RESPONSE_BODY").required(),
				"response":   text("What to expect.").required(),
				"regex":      flag("Whether `response` is a regular expression."),
				"negate":     flag("Whether a match means unhealthy."),
			}).cloudChosen(),
		},
	}
}
