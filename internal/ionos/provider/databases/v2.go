package databases

import (
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// v2Fields are what the clusters of the second APIs have in common.
func v2Fields(service *managed.Service) kit.Fields {
	return kit.Fields{
		"location":    product.Location(service).Required().Doc("Where it is, such as `de/fra`."),
		"name":        product.Needed("The name. It need not be unique."),
		"description": kit.Text("What it is for."),
		"version":     product.Needed("The version of the database."),
		"connections": kit.Object("The LAN that it is reached in.", product.InLAN("lan_id", kit.Fields{
			"primary_instance_address": product.Range("Its address there, such as `192.168.1.10/24`.").Required(),
		})).As("connection"),
		"maintenance_window": kit.Object("When IONOS may do maintenance.", product.Window),
		"logs_enabled":       product.Switch("Whether its logs go to IONOS's Logging."),
		"metrics_enabled":    product.Switch("Whether its metrics go to IONOS's Monitoring."),
		"dns_name":           dnsNameOfV2,
	}
}

var instanceFields = kit.Fields{
	"count": product.Count("The primary and its standbys."),
	"cores": product.Count("Cores for each instance."),
	"ram":   product.Count("Memory for each instance, in GB."),
}

var retentionFields = kit.Fields{
	"location":       product.Word("The object storage region that keeps them.").Required().With(tfkit.Attr.Replaces),
	"retention_days": product.Count("For how long."),
}

var v2Identity = []string{"id", "location"}

// restoring is the attribute by which a cluster starts from a backup, or goes back in time.
type restoring struct{ attribute, property, source string }

func (r restoring) field(source kit.Field) kit.Field {
	return kit.Object("What to start from. A new `recovery_target_datetime` restores the cluster in place.", kit.Fields{
		r.source:                   source,
		"recovery_target_datetime": product.Moment("The time to restore to."),
	}).With(tfkit.Attr.Optional).Unreadable().As(r.property)
}

// inPlace returns the time that an update restores the cluster to, or "".
func (r restoring) inPlace(change *tfkit.Change) string {
	if !change.Changed(r.attribute) {
		return ""
	}
	return change.Object.Object(r.attribute).String("recovery_target_datetime")
}

func (r restoring) plan(change *tfkit.Change) {
	if change.Creating() {
		return
	}
	before, after := change.Prior.Object(r.attribute), change.Object.Object(r.attribute)
	if after.Has(r.source) && after.Get(r.source) != before.Get(r.source) {
		change.Replace(r.attribute)
	} else if change.Changed(r.attribute) && after.Has("recovery_target_datetime") {
		change.Warn(r.attribute, product.LosesData, "The cluster %q is restored in place. "+
			"What was written to it after the recovery target is lost.", change.String("name"))
	}
}

// amend keeps an update from restoring again: the API does so whenever the property is there.
func (r restoring) amend(change *tfkit.Change, p cloud.Props) {
	if change.Creating() {
		return
	}
	delete(p, r.property)
	if moment := r.inPlace(change); moment != "" {
		p[r.property] = cloud.Props{"recoveryTargetDatetime": moment}
	}
}

// v2Listing is a data source of the second APIs, which all take a location.
func v2Listing(service *managed.Service, l product.Listing) kit.DataSource {
	l.Service, l.Nested = service, true
	l.Arguments = l.Arguments.With(tfkit.Schema{"location": product.WhereToAsk.Required()})
	return l.Source()
}

var (
	byName    = tfkit.Schema{"name": tfkit.String("Keeps the clusters that the API finds by this name.").Optional()}
	byCluster = tfkit.Schema{"cluster_id": tfkit.String("Keeps those of this cluster.").Optional()}

	versionFields = kit.Texts(map[string]string{
		"version": "The version.", "status": "Whether it is supported.", "comment": "IONOS's remark on it.",
	}).With(kit.Fields{"can_upgrade_to": kit.Output(tfkit.List("The versions that can follow it.", kit.AnyText))})
)
