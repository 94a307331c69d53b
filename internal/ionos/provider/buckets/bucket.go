package buckets

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/tfkit"
)

func bucketResource() kit.Resource {
	r := bucketIn(storage.ContractRegions, tfkit.IDForm("$region:$id"))
	r.Name, r.Doc, r.Identity = "s3_bucket", "A bucket that belongs to the contract.", []string{"id", "region"}
	r.Schema["region"] = tfkit.String("`eu-central-3`, `eu-central-4` or `us-central-1`.").
		Default(storage.ContractRegions[0]).Replaces()
	r.Plan = planContractBucket
	return r
}

func userBucketResource() kit.Resource {
	r := bucketIn(storage.UserRegions, tfkit.IDForm("$region:$name"))
	r.Name, r.Doc = "user_object_storage_bucket", "A bucket that belongs to a user, in one of the older regions."
	r.Schema["region"] = userRegion.Replaces()
	return r
}

var userRegion = tfkit.String("`de`, `eu-central-2` or `eu-south-2`.").Required().
	Check(tfkit.OneOf(storage.UserRegions...))

// bucketIn declares what both kinds of bucket share.
func bucketIn(regions []string, id tfkit.ImportID) kit.Resource {
	return kit.Resource{
		Schema: tfkit.Schema{
			"id":   tfkit.String("The same as `name`."),
			"name": bucketName.Doc("A name that no customer has taken.").Replaces(),
			"object_lock_enabled": tfkit.Bool("Lets objects be locked. It turns versioning on for good.").
				Default(false).Replaces(),
			"force_destroy": tfkit.Bool("Lets a delete empty the bucket first, lifting legal holds and " +
				"bypassing governance retention.").Default(false).Local().Unreadable(),
			"tags": tags,
		},
		Read:       withClient(readBucket),
		Create:     withClient(createBucket),
		Update:     withClient(updateBucket),
		Delete:     deleting(deleteBucket),
		Plan:       planning(planBucket),
		PlanDelete: warnOfEmptying,
		Import: func(_ context.Context, _ *access.Account, id string) (tfkit.Object, error) {
			return importBucket(id, regions[0])
		},
		ImportID: id,
		List:     listing(regions, listBucket),
		Orphans:  orphanAt(tfkit.IDForm("$region:$name"), "region", "name"),
	}
}

func bucketOf(o tfkit.Object) storage.Bucket {
	return storage.Bucket{
		Name: o.String("name"), Region: cmp.Or(o.String("region"), storage.ContractRegions[0]),
		LocksObjects: o.Bool("object_lock_enabled"), Tags: o.StringMap("tags"),
	}
}

func bucketAttributes(b *storage.Bucket, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	return tfkit.Object{
		"id": b.Name, "name": b.Name, "region": b.Region, "object_lock_enabled": b.LocksObjects, "tags": b.Tags,
	}, nil
}

func readBucket(ctx context.Context, c *storage.Client, state *tfkit.State) (tfkit.Object, error) {
	held := bucketOf(state.Object)
	return bucketAttributes(c.Bucket(ctx, held.Name, held.Region))
}

func createBucket(ctx context.Context, c *storage.Client, change *tfkit.Change) (tfkit.Object, error) {
	want := bucketOf(change.Object)
	return bucketAttributes(&want, c.CreateBucket(ctx, want))
}

func updateBucket(ctx context.Context, c *storage.Client, change *tfkit.Change) (tfkit.Object, error) {
	want := bucketOf(change.Object)
	return bucketAttributes(&want, c.TagBucket(ctx, want))
}

func deleteBucket(ctx context.Context, c *storage.Client, state *tfkit.State) error {
	held := bucketOf(state.Object)
	return c.DeleteBucket(ctx, held.Name, held.Region, state.Bool("force_destroy"))
}

func planContractBucket(ctx context.Context, account *access.Account, change *tfkit.Change) error {
	region := change.String("region")
	switch {
	case !change.Known("region") || !change.Changed("region") || slices.Contains(storage.ContractRegions, region):
	case account.HasOwnStorageEndpoint(): // It may serve any region.
	case slices.Contains(storage.UserRegions, region):
		change.Fail("region", "The region is for user-owned buckets",
			"A bucket in %q belongs to a user: declare it as an ionoscloud_user_object_storage_bucket.", region)
	default:
		change.Fail("region", "Unknown region", "There is no region %q. Use one of %s; or, for a newer one, "+
			"set IONOS_API_URL_OBJECT_STORAGE to its URL.", region, strings.Join(storage.ContractRegions, ", "))
	}
	return planning(planBucket)(ctx, account, change)
}

func planBucket(change *tfkit.Change) {
	if !change.Replacing() {
		return
	}
	contents := "The delete will fail unless the bucket is empty by then."
	if change.Prior.Bool("force_destroy") {
		contents = "All its objects are deleted with it."
	}
	change.Warn("", "A bucket is to be replaced",
		"The bucket %q cannot take this change, so it is deleted and a new, empty one is made. %s If the name stays, "+
			"its settings and objects come back only in the next apply, unless they refer to it by its id.",
		change.Prior.String("name"), contents)
}

func warnOfEmptying(report tfkit.Report, prior tfkit.Object) {
	if prior.Bool("force_destroy") {
		report.Warn("", "A bucket is to be emptied",
			"The bucket %q has force_destroy on, so every object and version in it is deleted for good, "+
				"also those that this configuration did not make.", prior.String("name"))
	}
}

// importBucket leaves it to the read that follows to find the true region.
func importBucket(id, likelyRegion string) (tfkit.Object, error) {
	region, name, placed := strings.Cut(id, ":")
	if !placed {
		region, name = likelyRegion, id
	}
	if name == "" || strings.ContainsAny(name, ":/") {
		return nil, fmt.Errorf("the import id must be NAME or REGION:NAME, such as %s:my-bucket", likelyRegion)
	}
	return tfkit.Object{"id": name, "name": name, "region": cmp.Or(strings.ToLower(region), likelyRegion)}, nil
}

func listBucket(_ context.Context, _ *storage.Client, b storage.Bucket) ([]tfkit.Object, error) {
	return []tfkit.Object{{"id": b.Name, "name": b.Name, "region": b.Region}}, nil
}

func bucketSource() kit.DataSource {
	return kit.DataSource{
		Name:   "s3_bucket",
		Doc:    "Finds the region of a bucket that belongs to the contract.",
		Schema: tfkit.Schema{"name": bucketName, "region": tfkit.String("Where it is.")},
		Read: withClient(func(ctx context.Context, c *storage.Client, config tfkit.Object) (tfkit.Object, error) {
			region, err := c.Locate(ctx, config.String("name"))
			return tfkit.Object{"region": region}, err
		}),
	}
}

func userBucketSource() kit.DataSource {
	return kit.DataSource{
		Name: "user_object_storage_bucket",
		Doc:  "Reads a bucket that belongs to a user.",
		Schema: tfkit.Schema{
			"name": bucketName, "region": userRegion, "tags": tags.Computed(),
			"object_lock_enabled": tfkit.Bool("Whether objects can be locked."),
		},
		Read: withClient(func(ctx context.Context, c *storage.Client, config tfkit.Object) (tfkit.Object, error) {
			live, err := bucketAttributes(c.Bucket(ctx, config.String("name"), config.String("region")))
			return live.Without("region"), err
		}),
	}
}
