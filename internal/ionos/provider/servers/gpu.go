package servers

import (
	"github.com/settle/settle/internal/ionos/provider/kit"
)

var gpus = kit.Kind{Name: "gpu", Path: kit.ServerPath + "/gpus", Fields: gpuFields()}

func gpuFields() kit.Fields {
	return kit.Texts(map[string]string{
		"name":   "The name.",
		"vendor": "Its maker.",
		"model":  "The model.",
		"type":   "How it is attached.",
	})
}

// GPUSource declares the data source ionoscloud_gpu.
func GPUSource() kit.DataSource {
	return gpus.DataSource(kit.ByName("GPU"))
}

// GPUsSource declares the data source ionoscloud_gpus.
func GPUsSource() kit.DataSource {
	k := gpus
	k.Name = "gpus"
	says := kit.Headlines{ByID: "the server's GPUs cannot be listed"}
	return kit.ListSource(k, "Lists the graphics processors of a server.", "gpus", k.Fields.With(kit.IDField).Schema(),
		says)
}
