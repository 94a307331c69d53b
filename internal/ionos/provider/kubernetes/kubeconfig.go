package kubernetes

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"

	"go.yaml.in/yaml/v3"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var kubeconfigSchema = func() tfkit.Schema {
	entries := func(name string) tfkit.Attr {
		return tfkit.List("The "+name+"s.", tfkit.Nested("", tfkit.Schema{
			"name": tfkit.String("The name."),
			name:   tfkit.Map("Its settings.", kit.AnyText),
		})).Plain()
	}
	return tfkit.Schema{
		"node_pools":  tfkit.List("The ids of its node pools.", kit.AnyText),
		"kube_config": tfkit.String("The file for kubectl."),
		"server":      tfkit.String("The URL of its API.").Sensitive(),
		"ca_crt":      tfkit.String("The certificate of its authority.").Sensitive(),
		"user_tokens": tfkit.Map("The token of each user.", kit.AnyText).Sensitive(),
		"config": tfkit.List("The same file, parsed.", tfkit.Nested("", tfkit.Schema{
			"api_version":     tfkit.String("The file's version."),
			"kind":            tfkit.String("Its kind."),
			"current_context": tfkit.String("The context in use."),
			"clusters":        entries("cluster"), "contexts": entries("context"), "users": entries("user"),
		})).Plain().Sensitive(),
	}
}()

var kubeconfigPart = kit.Part{Read: readKubeconfig}

func readKubeconfig(ctx context.Context, here kit.Place, _ cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	pools, err := here.List(ctx, cloud.Ref{Path: here.Path + "/nodepools"}, nil)
	if err != nil {
		return nil, err
	}
	content, err := here.Document(ctx, here.Path+"/kubeconfig")
	if err != nil {
		return nil, err
	}
	var quoted string
	if json.Unmarshal(content, &quoted) == nil { // The specification has the file as one JSON string.
		content = []byte(quoted)
	}
	o, err := parseKubeconfig(content)
	return o.With(tfkit.Object{"node_pools": lists.Each(pools, func(e cloud.Entity) string { return e.ID })}), err
}

func parseKubeconfig(content []byte) (tfkit.Object, error) {
	var parsed map[string]any
	if yaml.Unmarshal(content, &parsed) != nil { // The parser's message may quote a token.
		return nil, errors.New("the cluster's kubeconfig is neither YAML nor JSON")
	}
	file, tokens := cloud.Props(parsed), map[string]string{}
	o := tfkit.Object{"kube_config": string(content), "user_tokens": tokens}
	clusters := lists.Each(file.Objects("clusters"), func(entry cloud.Props) tfkit.Object {
		// None is empty.
		certificate, _ := base64.StdEncoding.DecodeString(entry.Nested("cluster").String("certificate-authority-data"))
		o["server"], o["ca_crt"] = entry.Nested("cluster")["server"], string(certificate)
		return tfkit.Object{
			"name":    entry["name"],
			"cluster": map[string]any{"server": o["server"], "certificate_authority_data": o["ca_crt"]},
		}
	})
	users := lists.Each(file.Objects("users"), func(entry cloud.Props) tfkit.Object {
		tokens[entry.String("name")] = entry.Nested("user").String("token")
		return tfkit.Object(entry)
	})
	o["config"] = []tfkit.Object{{
		"api_version": file["apiVersion"], "kind": file["kind"], "current_context": file["current-context"],
		"clusters": clusters,
		"users":    users,
		"contexts": lists.Each(file.Objects("contexts"), func(entry cloud.Props) tfkit.Object {
			return tfkit.Object(entry)
		}),
	}}
	return o, nil
}
