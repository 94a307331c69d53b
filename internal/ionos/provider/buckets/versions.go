package buckets

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/tfkit"
)

func versioningResource() kit.Resource {
	r := versioning.resource()
	r.Delete = deleting(func(ctx context.Context, c *storage.Client, state *tfkit.State) error {
		return c.SuspendVersioning(ctx, state.String("bucket"))
	})
	r.Export = exportVersioning
	return r
}

// exportVersioning drops what object lock has turned on.
func exportVersioning(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	c, err := account.Storage()
	if err != nil {
		return err
	}
	bucket, err := c.Bucket(ctx, draft.String("bucket"), storage.ContractRegions[0])
	plain := draft.Object.Object("versioning_configuration").String("mfa_delete") != "Enabled"
	draft.Repeated = err == nil && plain && bucket.LocksObjects
	return err
}

var versioning = setting[types.VersioningConfiguration]{
	name: "s3_bucket_versioning",
	doc:  "Keeps the older versions of objects. Deleting it suspends that, unless the bucket has object lock.",
	schema: tfkit.Schema{
		"versioning_configuration": tfkit.SingleBlock("It is required.", tfkit.Schema{
			"status": tfkit.String("`Enabled` or `Suspended`.").Required().Check(tfkit.OneOf("Enabled", "Suspended")),
			"mfa_delete": tfkit.String("`Enabled` asks for a second factor to delete a version.").
				Default("Disabled").Check(tfkit.OneOf("Enabled", "Disabled")),
		}),
	},
	api: storage.Versioning,
	document: func(plan tfkit.Object) types.VersioningConfiguration {
		o := plan.Object("versioning_configuration")
		return types.VersioningConfiguration{
			Status:    types.BucketVersioningStatus(o.String("status")),
			MFADelete: types.MFADelete(o.String("mfa_delete")),
		}
	},
	attributes: func(live types.VersioningConfiguration, _ tfkit.Object) tfkit.Object {
		return tfkit.Object{"versioning_configuration": tfkit.Object{
			"status": live.Status, "mfa_delete": cmp.Or(live.MFADelete, types.MFADeleteDisabled),
		}}
	},
	plan: func(change *tfkit.Change) { need(change, "versioning_configuration", "status") },
	// A deleted resource leaves it so.
	usual: func(live types.VersioningConfiguration) bool {
		return live.Status == types.BucketVersioningStatusSuspended
	},
}

func objectLockResource() kit.Resource {
	r := objectLock.resource()
	r.Delete = deleting(func(context.Context, *storage.Client, *tfkit.State) error { return nil })
	r.PlanRemove = warnOfLastingRetention
	return r
}

var lockMode = text("`GOVERNANCE` or `COMPLIANCE`.", tfkit.OneOf("GOVERNANCE", "COMPLIANCE"))

var objectLock = setting[types.ObjectLockConfiguration]{
	name: "s3_bucket_object_lock_configuration",
	doc:  "The retention of new objects, in a bucket with `object_lock_enabled`. Deleting it leaves that in force.",
	schema: tfkit.Schema{
		"object_lock_enabled": tfkit.String("`Enabled`.").Default("Enabled").Check(tfkit.OneOf("Enabled")),
		"rule": tfkit.SingleBlock("Without it, new objects have no retention.", tfkit.Schema{
			"default_retention": tfkit.SingleBlock("A mode, and days or years.", tfkit.Schema{
				"mode": lockMode, "days": count("How long."), "years": count("How long."),
			}),
		}),
	},
	api:        storage.ObjectLock,
	document:   objectLockDocument,
	attributes: objectLockAttributes,
	plan:       planObjectLock,
	usual:      func(live types.ObjectLockConfiguration) bool { return live.Rule == nil },
}

func objectLockDocument(plan tfkit.Object) types.ObjectLockConfiguration {
	lock := types.ObjectLockConfiguration{ObjectLockEnabled: types.ObjectLockEnabledEnabled}
	if o := plan.Object("rule").Object("default_retention"); o != nil {
		lock.Rule = &types.ObjectLockRule{DefaultRetention: &types.DefaultRetention{
			Mode: types.ObjectLockRetentionMode(o.String("mode")),
			Days: numberOf(o, "days"), Years: numberOf(o, "years"),
		}}
	}
	return lock
}

func objectLockAttributes(live types.ObjectLockConfiguration, _ tfkit.Object) tfkit.Object {
	o := tfkit.Object{"object_lock_enabled": live.ObjectLockEnabled, "rule": nil}
	if live.Rule != nil && live.Rule.DefaultRetention != nil {
		kept := live.Rule.DefaultRetention
		o["rule"] = tfkit.Object{
			"default_retention": tfkit.Object{"mode": kept.Mode, "days": kept.Days, "years": kept.Years},
		}
	}
	return o
}

func planObjectLock(change *tfkit.Change) {
	o := change.Object.Object("rule").Object("default_retention")
	if change.Has("rule") && change.Known("rule") && (!o.Has("mode") || o.Has("days") == o.Has("years")) {
		change.Fail("rule", "The retention is not clear",
			"The rule needs a default_retention block with a mode, and with either days or years.")
	}
}

func warnOfLastingRetention(_ context.Context, _ *access.Account, removal *tfkit.Removal) {
	if removal.Prior.Has("rule") {
		removal.Warn("", "A bucket's retention stays in force",
			"New objects in the bucket %q will still be locked once this resource is gone. "+
				"To end that, apply it without its rule block first.", removal.Prior.String("bucket"))
	}
}
