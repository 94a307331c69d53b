package products

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

const (
	groupKind   = "autoscaling_group"
	actionKind  = "autoscaling_action"
	replicaKind = "autoscaling_server"
)

func autoscalingAPI() api {
	part := func(name, segment string, fields ...string) kind {
		return kind{
			name: name, apiType: strings.ReplaceAll(name, "_", "-"), segment: segment, parent: groupKind,
			paging: unpaged,
			fields: outputs(fields...), decorate: addETag,
		}
	}
	return api{
		title: "VM Auto Scaling", base: "/autoscaling", takesPasswords: true,
		style: style{ // A failure shows only in the action. [spec]
			stateField: "state", created: http.StatusCreated, updated: http.StatusOK, deleted: http.StatusNoContent,
			states: map[phase]string{
				ready: "AVAILABLE", creating: "BUSY", updating: "BUSY", deleting: "BUSY", failed: "AVAILABLE",
			},
		},
		kinds: []kind{
			autoscalingGroup(), part(actionKind, "actions", "actionStatus", "actionType"),
			part(replicaKind, "servers", "name", "datacenterServer"),
		},
		routes: map[string]route{
			"GET /groups": listByDepth(groupKind), "GET /groups/*/actions": listByDepth(actionKind),
			"GET /groups/*/servers": listByDepth(replicaKind),
		},
	}
}

func addETag(_ call, it *item, answer props) {
	answer.Child("metadata")["etag"] = kernel.Digest(it.ID+it.Modified.String(), 16)
}

// listByDepth lists mere references unless the request has a depth [spec], and the latest action first. [tests]
func listByDepth(kind string) route {
	return func(c call, named ...*item) (kernel.Response, *refusal) {
		depth, no := c.parameter("depth", 0, 0, 10)
		if no != nil {
			return kernel.Response{}, no
		}
		return ok(c.collection(kinds[kind], lists.First(named, anything), depth))
	}
}

func (c call) collection(k *kind, group *item, depth int) object {
	members := lists.Where(c.members(k, group), c.shows)
	switch k.name {
	case actionKind:
		slices.Reverse(members)
	case replicaKind:
		members = c.replicasOf(group)
	}
	href := "/" + k.segment
	if group != nil {
		href = c.href(group.kind(), group) + href
	}
	items := lists.Each(members, func(it *item) any {
		if depth == 0 {
			return c.reference(it)
		}
		return object(c.render(k, it))
	})
	return object{"id": derivedID(href), "type": "collection", "href": href, "items": items}
}

func (c call) reference(it *item) object {
	return object{"id": it.ID, "type": it.kind().apiType, "href": c.href(it.kind(), it)}
}

func autoscalingGroup() kind {
	return kind{
		name: groupKind, apiType: "autoscaling-group", segment: "groups", methods: replaced, takes: pipelineTime,
		paging: unpaged, free: true,
		fields: []field{ // [sdk]
			title("name"), number("minReplicaCount", 0, 200).must(), number("maxReplicaCount", 0, 200).must(),
			record("datacenter", title("id"), output("type"), output("href")).with(fixed), output("location"),
			scalingPolicy(), replicaConfiguration(),
		},
		check: checkGroup, finish: scale, removed: dropReplicas,
		accept: func(c change) { // Every write starts an action. [tests]
			c.next["location"] = c.Cloud.Location(c.next.Str("datacenter.id"))
			c.Region = wire.Metro(c.next.Str("location"))
			c.spawn(actionKind, c.item, props{"actionStatus": "IN_PROGRESS", "actionType": "SCALE_OUT"})
		},
		decorate: func(c call, group *item, answer props) {
			addETag(c, group, answer)
			answer["entities"] = object{
				"actions": c.collection(kinds[actionKind], group, 0),
				"servers": c.collection(kinds[replicaKind], group, 0),
			}
		},
		reveal: func(c call, group *item, answer props) { // [sdk]
			answer["startedActions"] = lists.Each(c.below(group, actionKind), c.reference)
		},
	}
}

// duration takes "5m" and "PT5M", and stores the second form. [tests]
func duration(name, fallback string) field {
	return normalised(name, "a duration from 2 minutes to 24 hours", func(sent string) (string, bool) { // [sdk]
		d, err := time.ParseDuration(strings.TrimPrefix(strings.ToLower(sent), "pt"))
		if sent == "P1D" {
			d, err = 24*time.Hour, nil
		}
		text := "PT"
		for i, part := range []int{int(d.Hours()), int(d.Minutes()) % 60, int(d.Seconds()) % 60} {
			if part > 0 {
				text += wire.Text(part) + "HMS"[i:i+1]
			}
		}
		return text, err == nil && d >= 2*time.Minute && d <= 24*time.Hour
	}).with(blankable).or(fallback)
}

func scalingPolicy() field { // [sdk]
	action := func(name string, more ...field) field {
		return record(name, append(more,
			number("amount", 1, 200).must(), choice("amountType", "ABSOLUTE", "PERCENTAGE").must(),
			duration("cooldownPeriod", "PT5M"),
		)...).must()
	}
	return record("policy",
		matching("metric", "INSTANCE_(CPU_UTILIZATION_AVERAGE|NETWORK_(IN|OUT)_(BYTES|PACKETS))").must(),
		choice("unit", "PER_HOUR", "PER_MINUTE", "PER_SECOND", "TOTAL").must(), duration("range", "PT2M"),
		amount("scaleInThreshold").must(), amount("scaleOutThreshold").must(), action("scaleOutAction"),
		action("scaleInAction", flag("deleteVolumes").or(false),
			choice("terminationPolicy", "OLDEST_SERVER_FIRST", "NEWEST_SERVER_FIRST", "RANDOM").
				with(blankable).or("OLDEST_SERVER_FIRST")),
	).must()
}

func checkGroup(c change) *refusal {
	datacenter := c.next.Str("datacenter.id")
	switch {
	case c.Cloud.Location(datacenter) == "":
		return invalid("datacenter", "The data center %s does not exist", datacenter)
	case c.next.Num("minReplicaCount") > c.next.Num("maxReplicaCount"): // [assumed]
		return invalid("minReplicaCount", "The minimum is above the maximum")
	case c.next.Num("policy.scaleInThreshold") >= c.next.Num("policy.scaleOutThreshold"): // [sdk]
		return invalid("policy.scaleInThreshold", "It must be below the threshold for scaling out")
	}
	for _, nic := range c.next.Children("replicaConfiguration.nics") {
		if c.Cloud.LAN(datacenter, wire.Text(nic["lan"])) == nil { // [assumed]
			return invalid("replicaConfiguration.nics.lan", "The LAN %s does not exist", wire.Text(nic["lan"]))
		}
	}
	for _, volume := range c.next.Children("replicaConfiguration.volumes") {
		if volume.Has("image") == volume.Has("imageAlias") { // [sdk]
			return invalid("replicaConfiguration.volumes.image", "Give either 'image' or 'imageAlias'")
		}
	}
	return nil
}

// scale ends a group's actions. No load is simulated, so only the two bounds move the number of replicas.
func scale(s Scope, group *item, _ phase) {
	status := "SUCCESSFUL"
	if group.Phase == failed || s.fitReplicas(group) != nil {
		status = "FAILED"
	}
	for _, action := range s.below(group, actionKind) {
		if action.Props.Str("actionStatus") == "IN_PROGRESS" {
			action.Props["actionStatus"], action.Modified = status, s.Now
		}
	}
}
