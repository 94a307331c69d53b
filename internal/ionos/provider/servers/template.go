package servers

import (
	"context"

	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// TemplateSource declares the data source ionoscloud_template.
func TemplateSource() kit.DataSource {
	return kit.DataSource{
		Name:   "template",
		Doc:    "Finds one template for cube and GPU servers.",
		Schema: templateFields.With(kit.IDField).Schema().With(kit.SourceTimeouts).Searchable(templateCriteria...),
		Read:   findTemplate,
	}
}

var templateCriteria = []string{"name", "category", "cores", "ram", "storage_size"}

var templateFields = kit.Texts(map[string]string{
	"name":     "The name, or a part of it.",
	"category": "The family that it belongs to.",
}).With(kit.Fields{
	"cores":        kit.Output(tfkit.Float("The number of cores.")),
	"ram":          kit.Output(tfkit.Float("The memory in MB.")),
	"storage_size": kit.Output(tfkit.Float("The disk in GB.")),
	"gpus": kit.OutputBlocks("Its graphics processors.", gpuFields().Without("name").With(kit.Fields{
		"count": kit.Output(tfkit.Int("How many.")),
	})),
})

func findTemplate(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	c, err := account.Of(config)
	if err != nil {
		return nil, err
	}
	found, err := kit.LookUp(ctx, c, "/templates", config, kit.Criteria{
		"name":         kit.NameContains,
		"category":     kit.Equals("category"),
		"cores":        kit.Equals("cores"),
		"ram":          kit.Equals("ram"),
		"storage_size": kit.Equals("storageSize"),
	})
	if err != nil {
		return nil, err
	}
	says := kit.Search{Noun: "template"}.Headlines()
	template, err := kit.TheOnly(found, says, kit.DescribeCriteria(config, templateCriteria...))
	return templateFields.Entity(template), err
}
