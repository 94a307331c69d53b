package buckets

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

type object = map[string]any

func (c call) putPolicy() *refusal {
	var policy object
	if json.Unmarshal(c.Body, &policy) != nil || len(statementsOf(policy)) == 0 {
		return invalid("InvalidPolicyDocument", "The policy is not a JSON object with a Statement")
	}
	for _, statement := range statementsOf(policy) {
		if problem := problemOf(statement, c.bucket.Name); problem != "" {
			return invalid("InvalidPolicyDocument", "%s", problem)
		}
		rewrite(statement)
	}
	document := kernel.JSON(policy)
	if len(publicActions(document)) > 0 && c.bucket.blocks("BlockPublicPolicy") { // [spec]
		return &refusal{errDenied.status, errDenied.code, "The bucket's public access block forbids a public policy"}
	}
	c.set("policy", document)
	return nil
}

func (b *bucket) blocks(flag string) bool { return b.setting("publicAccessBlock").text(flag) == "true" }

// members takes a single value for a list of one.
func members(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

func textsOf(value any) []string {
	return lists.Each(members(value), func(member any) string { text, _ := member.(string); return text })
}

func statementsOf(policy object) []object {
	return lists.Each(members(policy["Statement"]), func(member any) object {
		statement, _ := member.(object)
		return statement
	})
}

func problemOf(statement object, bucket string) string {
	_, named := statement["Principal"].(object)
	switch {
	case statement["Effect"] != "Allow" && statement["Effect"] != "Deny": // [spec]
		return "A statement's Effect must be Allow or Deny"
	case statement["Action"] == nil && statement["NotAction"] == nil: // [spec]
		return "A statement has no Action"
	case !named && statement["Principal"] != "*" && statement["NotPrincipal"] == nil: // [report]
		return `A statement's Principal must be "*" or an object`
	}
	conditions, _ := statement["Condition"].(object)
	for _, condition := range conditions {
		if _, keyed := condition.(object); !keyed { // [spec]
			return "Each operator of a Condition must hold an object"
		}
	}
	if slices.ContainsFunc(textsOf(statement["Resource"]), func(resource string) bool { // [spec]
		return resource != "*" && !strings.HasPrefix(resource, "arn:aws:s3:::")
	}) {
		return "A Resource must be an ARN, such as arn:aws:s3:::" + bucket
	}
	return ""
}

// rewrite keeps no order, and turns a list of one principal into a text. [tests]
func rewrite(statement object) {
	for _, name := range []string{"Action", "Resource"} {
		if statement[name] != nil {
			statement[name] = slices.Sorted(slices.Values(textsOf(statement[name])))
		}
	}
	principals, _ := statement["Principal"].(object)
	for kind, named := range principals {
		if all := members(named); len(all) == 1 {
			principals[kind] = all[0]
		}
	}
}

// publicActions are what a policy lets anyone do from anywhere. [assumed]
func publicActions(document string) (actions []string) {
	var policy object
	_ = json.Unmarshal([]byte(document), &policy) // No policy allows nothing.
	for _, statement := range statementsOf(policy) {
		principals, _ := statement["Principal"].(object)
		anyone := statement["Principal"] == "*" || slices.Contains(textsOf(principals["AWS"]), "*") ||
			statement["NotPrincipal"] != nil
		if statement["Effect"] != "Allow" || !anyone || limitsSources(statement) {
			continue
		}
		allowed := strings.Join(textsOf(statement["Action"]), ", ")
		if allowed == "" {
			allowed = "all but " + strings.Join(textsOf(statement["NotAction"]), ", ")
		}
		actions = append(actions, allowed+" on "+strings.Join(textsOf(statement["Resource"]), ", "))
	}
	return actions
}

func limitsSources(statement object) bool {
	conditions, _ := statement["Condition"].(object)
	addresses, _ := conditions["IpAddress"].(object)
	ranges := textsOf(addresses["aws:SourceIp"])
	return len(ranges) > 0 && !slices.ContainsFunc(ranges, func(r string) bool { return strings.HasSuffix(r, "/0") })
}
