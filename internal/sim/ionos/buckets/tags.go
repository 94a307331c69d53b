package buckets

import (
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/settle/settle/internal/sim/kernel"
)

const mostObjectTags = 10 // [spec]

func tagsIn(document *element) map[string]string {
	tags := map[string]string{}
	for _, tag := range document.all("TagSet", "Tag") {
		tags[tag.text("Key")] = tag.text("Value")
	}
	return tags
}

func tagsInHeader(header http.Header) (map[string]string, *refusal) {
	pairs, err := url.ParseQuery(header.Get("X-Amz-Tagging"))
	if err != nil {
		return nil, invalid("InvalidArgument", "The header x-amz-tagging must be in the form of a query")
	}
	tags := map[string]string{}
	for key := range pairs {
		tags[key] = pairs.Get(key)
	}
	return tags, checkTags(tags, mostObjectTags)
}

func checkTags(tags map[string]string, most int) *refusal {
	if _, unnamed := tags[""]; unnamed || len(tags) > most {
		return invalid("InvalidTag", "There can be %d tags, each with a key", most)
	}
	return nil
}

func (c call) getTags() (none kernel.Response, no *refusal) {
	v, no := c.subject()
	if no != nil {
		return none, no
	}
	set := branch("TagSet")
	for _, key := range slices.Sorted(maps.Keys(v.Tags)) {
		set.add(branch("Tag", leaf("Key", key), leaf("Value", v.Tags[key])))
	}
	return answerXML(branch("Tagging", set).String()), nil
}

func (c call) putTags() (kernel.Response, *refusal) {
	return c.edit(func(v *version, document *element) *refusal {
		no := checkTags(tagsIn(document), mostObjectTags)
		if no == nil {
			v.Tags = tagsIn(document)
		}
		return no
	})
}

func (c call) deleteTags() (kernel.Response, *refusal) {
	v, no := c.subject()
	if no == nil {
		v.Tags = nil
	}
	return answerEmpty(http.StatusNoContent), no
}

// edit changes the call's version by the document in its body.
func (c call) edit(apply func(*version, *element) *refusal) (none kernel.Response, no *refusal) {
	v, no := c.subject()
	if no != nil {
		return none, no
	}
	document, no := parse(c.Body)
	if no != nil {
		return none, no
	}
	return answerEmpty(http.StatusOK), apply(v, document)
}
