package provider

func gpuKind() kind {
	return kind{
		name: "gpu", path: serverPath + "/gpus", search: byName("GPU"),
		fields: texts(map[string]string{"name": "The name.", "vendor": "Its maker.", "model": "The model.", "type": "How it is attached."}),
	}
}

func gpusSource() dataSource {
	k := gpuKind()
	k.name = "gpus"
	return listSource(k, "Lists the graphics processors of a server.", "gpus", k.fields.with(anID).schema(), headlines{byID: "the server's GPUs cannot be listed"})
}
