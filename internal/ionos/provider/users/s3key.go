package users

import (
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// S3KeyResource declares ionoscloud_s3_key.
func S3KeyResource() kit.Resource {
	return kit.Resource{
		Name:       "s3_key",
		Doc:        "A user's key for object storage. Its id is the access key.",
		Schema:     s3Keys.Schema(),
		Read:       s3Keys.Read,
		Create:     s3Keys.Create,
		Update:     s3Keys.Update,
		Delete:     s3Keys.Delete,
		Plan:       s3Keys.Plan,
		PlanRemove: s3Keys.PlanRemove,
		Import:     s3Keys.ImportOne,
		ImportID:   tfkit.IDForm("$user_id/$id"),
		List:       s3Keys.ListAll,
		Orphans:    s3Keys.Orphans,
	}
}

var s3Keys = kit.Kind{
	Name:   "s3_key",
	Path:   "/um/users/$user_id/s3keys",
	Fields: s3KeyFields(),
	Global: true,
	Key:    "user_id",
}

func s3KeyFields() kit.Fields {
	return kit.Fields{
		"active":     kit.Flag("Whether it works.").Or(true).Without(kit.InCreate),
		"secret_key": kit.Output(tfkit.String("The secret key.").Secret()),
	}
}

// S3KeySource declares the data source ionoscloud_s3_key.
func S3KeySource() kit.DataSource {
	return s3Keys.DataSource(kit.Search{Noun: "storage key", Sole: true})
}
