package buckets

import (
	"context"
	"errors"

	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/tfkit"
)

var policy = setting[string]{
	name: "s3_bucket_policy",
	doc:  "Who may do what with a bucket.",
	schema: tfkit.Schema{
		"policy": tfkit.String("The policy, in JSON. It is compared by meaning.").Required().
			Same(storage.SamePolicy).Check(tfkit.Text(checkPolicy)),
	},
	api:        storage.Policy,
	document:   func(plan tfkit.Object) string { return storage.StandardPolicy(plan.String("policy")) },
	attributes: func(live string, _ tfkit.Object) tfkit.Object { return tfkit.Object{"policy": live} },
}

func checkPolicy(written string) error {
	if !storage.IsPolicy(written) {
		return errors.New("must be a JSON object with a Statement, such as jsonencode() makes")
	}
	return nil
}

func policySource() kit.DataSource {
	return kit.DataSource{
		Name:   policy.name,
		Doc:    "Reads a bucket's policy.",
		Schema: tfkit.Schema{"bucket": bucketName, "policy": tfkit.String("The policy, in JSON, as the API has it.")},
		Read: withClient(func(ctx context.Context, c *storage.Client, config tfkit.Object) (tfkit.Object, error) {
			return policy.read(ctx, c, &tfkit.State{Object: config})
		}),
	}
}
