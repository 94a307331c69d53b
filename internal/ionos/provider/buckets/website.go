package buckets

import (
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var protocol = text("`http` or `https`.", tfkit.OneOf("http", "https"))

var website = setting[types.WebsiteConfiguration]{
	name: "s3_bucket_website_configuration",
	doc:  "Serves a bucket as a web site.",
	schema: tfkit.Schema{
		"index_document": tfkit.SingleBlock("What is served for a folder.", tfkit.Schema{
			"suffix": text("Such as `index.html`.", tfkit.NotBlank),
		}),
		"error_document": tfkit.SingleBlock("What is served for an error.", tfkit.Schema{
			"key": text("The object's key.", tfkit.Length(1, 1024)),
		}),
		"redirect_all_requests_to": tfkit.SingleBlock("Takes the place of all other blocks.", tfkit.Schema{
			"host_name": text("Where to."), "protocol": protocol,
		}),
		"routing_rule": tfkit.ListBlock("A redirect for some requests.", tfkit.Schema{
			"condition": tfkit.SingleBlock("Which requests.", tfkit.Schema{
				"http_error_code_returned_equals": text("The error that they would get."),
				"key_prefix_equals":               text("What their keys begin with."),
			}),
			"redirect": tfkit.SingleBlock("Where to.", tfkit.Schema{
				"host_name": text("Another host."), "protocol": protocol,
				"http_redirect_code":      text("Such as `301`."),
				"replace_key_prefix_with": text("Another beginning for the key."),
				"replace_key_with":        text("Another key."),
			}),
		}),
	},
	api:        storage.Website,
	document:   websiteDocument,
	attributes: websiteAttributes,
	plan:       planWebsite,
}

func websiteDocument(plan tfkit.Object) (site types.WebsiteConfiguration) {
	if index := plan.Object("index_document"); index != nil {
		site.IndexDocument = &types.IndexDocument{Suffix: textOf(index, "suffix")}
	}
	if page := plan.Object("error_document"); page != nil {
		site.ErrorDocument = &types.ErrorDocument{Key: textOf(page, "key")}
	}
	if to := plan.Object("redirect_all_requests_to"); to != nil {
		site.RedirectAllRequestsTo = &types.RedirectAllRequestsTo{
			HostName: textOf(to, "host_name"), Protocol: types.Protocol(to.String("protocol")),
		}
	}
	for _, o := range plan.Objects("routing_rule") {
		to := o.Object("redirect")
		rule := types.RoutingRule{Redirect: &types.Redirect{
			HostName: textOf(to, "host_name"), Protocol: types.Protocol(to.String("protocol")),
			HttpRedirectCode: textOf(to, "http_redirect_code"), ReplaceKeyWith: textOf(to, "replace_key_with"),
			ReplaceKeyPrefixWith: textOf(to, "replace_key_prefix_with"),
		}}
		if when := o.Object("condition"); when != nil {
			rule.Condition = &types.Condition{
				HttpErrorCodeReturnedEquals: textOf(when, "http_error_code_returned_equals"),
				KeyPrefixEquals:             textOf(when, "key_prefix_equals"),
			}
		}
		site.RoutingRules = append(site.RoutingRules, rule)
	}
	return site
}

func websiteAttributes(site types.WebsiteConfiguration, _ tfkit.Object) tfkit.Object {
	o := tfkit.Object{
		"index_document": nil, "error_document": nil, "redirect_all_requests_to": nil,
		"routing_rule": lists.Each(site.RoutingRules, routingRuleAttributes),
	}
	if index := site.IndexDocument; index != nil {
		o["index_document"] = tfkit.Object{"suffix": index.Suffix}
	}
	if page := site.ErrorDocument; page != nil {
		o["error_document"] = tfkit.Object{"key": page.Key}
	}
	if to := site.RedirectAllRequestsTo; to != nil {
		o["redirect_all_requests_to"] = tfkit.Object{"host_name": to.HostName, "protocol": to.Protocol}
	}
	return o
}

func routingRuleAttributes(rule types.RoutingRule) tfkit.Object {
	o := tfkit.Object{"condition": nil, "redirect": nil}
	if when := rule.Condition; when != nil {
		o["condition"] = tfkit.Object{
			"http_error_code_returned_equals": when.HttpErrorCodeReturnedEquals,
			"key_prefix_equals":               when.KeyPrefixEquals,
		}
	}
	if to := rule.Redirect; to != nil {
		o["redirect"] = tfkit.Object{
			"host_name": to.HostName, "protocol": to.Protocol, "http_redirect_code": to.HttpRedirectCode,
			"replace_key_prefix_with": to.ReplaceKeyPrefixWith, "replace_key_with": to.ReplaceKeyWith,
		}
	}
	return o
}

func planWebsite(change *tfkit.Change) {
	serves := change.Has("index_document") || change.Has("error_document") || change.Has("routing_rule")
	switch redirects := change.Has("redirect_all_requests_to"); {
	case !change.Known("index_document", "error_document", "routing_rule", "redirect_all_requests_to"):
		return // The apply plans again.
	case redirects && serves:
		change.Fail("redirect_all_requests_to", "The site both redirects and serves",
			"With redirect_all_requests_to, leave out index_document, error_document and routing_rule.")
	case redirects:
		need(change, "redirect_all_requests_to", "host_name")
	default:
		need(change, "index_document", "suffix")
	}
	if change.Has("error_document") {
		need(change, "error_document", "key")
	}
	for _, rule := range change.Objects("routing_rule") {
		if !rule.Has("redirect") {
			change.Fail("routing_rule", "A routing rule leads nowhere", "Give each routing_rule a redirect block.")
		}
	}
}

// need fails the plan unless a block is there, with an argument that the official schema leaves optional.
func need(change *tfkit.Change, block, argument string) {
	if change.Known(block) && !change.Object.Object(block).Has(argument) {
		change.Fail("", "An argument is missing", "The block %s is needed, with %s set.", block, argument)
	}
}
